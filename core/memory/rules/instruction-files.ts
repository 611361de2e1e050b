// The files in which a project instructs its agents.
import { existsSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { withoutOwnText } from '../../agents/turns/markup.ts';
import { decodeText } from '../../base/system/decode.ts';
import { HOST_NAMES, type HostName } from '../../contract/host-names.ts';
import { type Gist, gistOf, shareIn, standApart } from './words/gist.ts';

/** A hook reads them while its host waits. */
export const MAX_INSTRUCTION_KB = 256;
const MAX_BYTES = MAX_INSTRUCTION_KB * 1024;
const SAID = 0.8;

function textOf(path: string): string {
  try {
    const stats = statSync(path);
    return stats.isFile() && stats.size <= MAX_BYTES ? withoutOwnText(decodeText(readFileSync(path), path)) : '';
  } catch {
    // What cannot be read says nothing, and the rule is given.
    return '';
  }
}

/** A CLAUDE.md often only points to the AGENTS.md beside it. */
const importsOf = (text: string) => Array.from(text.matchAll(/^@(?:\.\/)?([\w-]+\.md)\s*$/gm), ([, name = '']) => name);

/** The file of a repository that this host loads by itself. */
export function instructionFile(host: HostName, root: string): string | undefined {
  const { writeBack } = HOSTS[host];
  return writeBack.dailyHeading ? undefined : writeBack.file({ root, day: '' });
}

/** The paths of the instruction files in a repository that are too large to be read. */
export function oversizedInstructions(root: string): string[] {
  const own = [...new Set(HOST_NAMES.flatMap((host) => instructionFile(host, root) ?? []))];
  const names = new Set([...own, ...own.flatMap((file) => importsOf(textOf(join(root, file))))]);
  return [...names]
    .map((name) => join(root, name))
    .filter((path) => existsSync(path) && statSync(path).size > MAX_BYTES);
}

/** Answers whether this file of a repository gives an instruction already. It is read when first needed. */
export function saidIn(root: string | null, file: string | undefined): (instruction: string) => boolean {
  let lines: Gist[] | undefined;
  function readLines(): Gist[] {
    const own = root && file ? textOf(join(root, file)) : '';
    const imported = importsOf(own).map((name) => textOf(join(root ?? '', name)));
    return [own, ...imported]
      .filter(Boolean)
      .flatMap((text) => text.split(/\n\s*(?=[-*#\d\n])|\n\s*\n/))
      .map(gistOf);
  }
  return (instruction) => {
    lines ??= readLines();
    if (lines.length === 0) return false;
    const gist = gistOf(instruction);
    const isAbout = (line: Gist) => shareIn(gist.terms, line.terms) >= SAID && line.terms.size <= 6 * gist.terms.size;
    return lines.some((line) => isAbout(line) && !standApart(gist, line) && gist.refused.isDisjointFrom(line.wanted));
  };
}
