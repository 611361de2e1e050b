import { hash, randomBytes } from 'node:crypto';

export function newId(prefix: string): string {
  return `${prefix}_${randomBytes(6).toString('hex')}`;
}

/** The same parts always give the same id, on any machine. */
export function derivedId(prefix: string, ...parts: string[]): string {
  return `${prefix}_${hash('sha256', parts.join('\0')).slice(0, 16)}`;
}
