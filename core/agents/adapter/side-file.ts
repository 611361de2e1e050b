import { statSync } from 'node:fs';
import { readTextIfPresent } from '../../base/system/home.ts';

/**
 * For an index that a host keeps beside its transcripts and that each of them needs. It is parsed again only once it
 * has changed. One that cannot be read counts as empty, since the transcripts make sense without it.
 */
export function sideFile<Parsed>(parse: (content: string) => Parsed): (path: string) => Parsed {
  let last: { version: string; parsed: Parsed } | undefined;
  return (path) => {
    try {
      const file = statSync(path, { throwIfNoEntry: false });
      const version = `${path}:${file?.size}:${file?.mtimeMs}`;
      if (last?.version !== version) last = { version, parsed: parse(readTextIfPresent(path) ?? '') };
      return last.parsed;
    } catch {
      return parse('');
    }
  };
}
