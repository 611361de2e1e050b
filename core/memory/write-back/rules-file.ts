import { existsSync, readdirSync, rmdirSync, rmSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { ALL_HOSTS, HOSTS } from '../../agents/hosts/registry.ts';
import { withBlock, withoutBlock } from '../../base/config-files/block.ts';
import { isLinked } from '../../base/config-files/links.ts';
import { bytesOf, checkTakesBlock, NEW_FILE, readRulesFile, spliceable } from '../../base/config-files/text-file.ts';
import { checkWritable, removeDrafts, writeFile } from '../../base/config-files/write-file.ts';
import type { Machine } from '../../base/system/machine.ts';
import { BLOCK_NAME, blockBody, type Summarised } from './block.ts';
import type { Place } from './places.ts';

/** Any host may come to read a file that was written for another. */
function refusedTexts(machine: Machine, { host }: Place): RegExp[] {
  return ALL_HOSTS.flatMap(({ name, homes, writeBack: { refusedWords, refusedCharacters } }) => {
    const isHere = () => name === host || homes(machine).some(({ config }) => existsSync(config));
    return [refusedWords ?? [], refusedCharacters && isHere() ? refusedCharacters : []].flat();
  });
}

function opening({ path, root, host }: Place, ownText: string): string[] {
  const hidesClaudeFile = basename(path) === 'AGENTS.md' && ownText === '' && existsSync(join(root, 'CLAUDE.md'));
  return [
    HOSTS[host].writeBack.dailyHeading,
    hidesClaudeFile && "This project's own rules are in CLAUDE.md. Read it first.",
  ].filter((line) => typeof line === 'string');
}

function removeWithEmptyFolders({ path, root }: Place): void {
  rmSync(path);
  for (let folder = dirname(path); folder !== root && readdirSync(folder).length === 0; folder = dirname(folder)) {
    rmdirSync(folder);
  }
}

/** What makes a file's block show `turns`, or takes it out when there are none. Undefined if that is so already. */
export function blockEdit(machine: Machine, place: Place, turns: Summarised[]): (() => void) | undefined {
  const { path } = place;
  const existing = readRulesFile(path);
  const file = existing ?? NEW_FILE;
  const block = { file: path, name: BLOCK_NAME };
  let text = withoutBlock(file.text, block);
  if (turns.length > 0) {
    checkTakesBlock(path, { ...file, text });
    const body = spliceable(blockBody(turns, opening(place, text), refusedTexts(machine, place)), file);
    // The blank line tells an empty file of the user's from one that Mio created, and will delete.
    text = (existing?.text === '' ? '\n' : '') + withBlock(file.text, block, body);
  }
  if (text === file.text) return undefined;
  checkWritable(path);
  const isMioAlone = text === '' && file.text.startsWith('<!--') && !isLinked(path);
  return () => {
    removeDrafts(machine, path);
    if (isMioAlone) removeWithEmptyFolders(place);
    else writeFile(machine, path, bytesOf({ ...file, text }));
  };
}
