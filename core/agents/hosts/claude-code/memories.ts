import { readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readLines } from '../../../base/system/json-lines.ts';
import { type MemoryReader, topicFacts } from '../../adapter/memories.ts';
import { parseFields, text } from '../../turns/fields.ts';

const OPENING_LINES = 30;

const encoded = (folder: string) => folder.replace(/[^a-zA-Z0-9]/g, '-');

function startingFolder(transcript: string): string | undefined {
  return Iterator.from(readLines(transcript))
    .take(OPENING_LINES)
    .map(({ bytes }) => text(parseFields(bytes.toString())?.cwd))
    .find(Boolean);
}

/** The name of a project's folder cannot be decoded, so it is compared, or a transcript in it is asked. */
function workFolder(project: string, knownFolders: string[]): string | undefined {
  const [known, other] = knownFolders.filter((folder) => encoded(folder) === basename(project));
  if (known && !other) return known;
  return readdirSync(project)
    .values()
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => startingFolder(join(project, name)))
    .find(Boolean);
}

export const readMemory: MemoryReader = ({ path, text, knownFolders }) => {
  const folder = workFolder(dirname(dirname(path)), knownFolders);
  return folder ? topicFacts(basename(path), text, folder) : [];
};
