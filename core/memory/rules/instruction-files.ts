// The files in which a project instructs its agents.
import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { withoutOwnText } from '../../agents/turns/markup.ts';
import { decodeText } from '../../base/system/decode.ts';
import { type Gist, gistOf, shareIn, standApart } from './words/gist.ts';

const MAX_BYTES = 256 * 1024;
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

/** Answers whether this file of a repository gives an instruction already. It is read when first needed. */
export function saidIn(root: string | null, file: string | undefined): (instruction: string) => boolean {
  let lines: Gist[] | undefined;
  function readLines(): Gist[] {
    const own = root && file ? textOf(join(root, file)) : '';
    // A CLAUDE.md often only points to the AGENTS.md beside it.
    const imported = Array.from(own.matchAll(/^@(?:\.\/)?([\w-]+\.md)\s*$/gm), ([, name = '']) =>
      textOf(join(root ?? '', name)),
    );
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
