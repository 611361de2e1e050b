import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { CONTENT_SECURITY_POLICY } from '../../contract/bridge.ts';
import type { Machine } from './machine.ts';

const CONTENT_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript; charset=utf-8',
  '.css': 'text/css; charset=utf-8',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
};

export const PAGE_HEADERS = {
  'Content-Security-Policy': CONTENT_SECURITY_POLICY,
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-store',
};

/** A file of the built renderer, as the window and the dashboard both serve it. Undefined for any other path. */
export async function readPageFile(
  machine: Machine,
  urlPath: string,
): Promise<{ body: Buffer<ArrayBuffer>; headers: Record<string, string> } | undefined> {
  const path = urlPath === '/' ? '/index.html' : urlPath;
  const type = CONTENT_TYPES[extname(path)];
  if (!type || !/^(\/[\w-][\w.-]*)+$/.test(path)) return undefined;
  const body = await readFile(join(machine.programs, '..', 'renderer', path)).catch(() => undefined);
  return body && { body, headers: { ...PAGE_HEADERS, 'Content-Type': type } };
}
