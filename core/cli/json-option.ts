import { readFileSync } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { messageOf } from '../contract/errors.ts';

/** JSON itself, or `@FILE`. */
export function toJson(text: string): unknown {
  try {
    return JSON.parse((text.startsWith('@') ? readFileSync(text.slice(1), 'utf8') : text).trim());
  } catch (error) {
    throw new InvalidArgumentError(`Expected JSON or @FILE (${messageOf(error)}).`);
  }
}
