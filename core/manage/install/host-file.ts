import { readRulesFile, readTextFile, type TextFile } from '../../base/config-files/text-file.ts';

export const isRulesFile = (path: string): boolean => /\.md$/i.test(path);

/** One of a host's files, or a `copy` of it. Undefined when there is none. */
export function readHostFile(path: string, copy = path): TextFile | undefined {
  return isRulesFile(path) ? readRulesFile(copy) : readTextFile(copy);
}
