// What Codex keeps about a thread outside its rollout: its name, where it was imported from, and its reverts.

import { closeSync, openSync, readdirSync, readSync } from 'node:fs';
import { basename, join, win32 } from 'node:path';
import { sideFile } from '../../adapter/side-file.ts';
import { type Fields, fields, integer, items, parseFields, text, timeOf } from '../../turns/fields.ts';
import type { Stretch } from '../../turns/recorder.ts';

const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/g;
/** Enough for a `session_meta`, which holds the model's instructions. */
const LINE_BYTES = 256 * 1024;

/** The thread's id, followed in a file that began with a revert by the file's own. */
export const idsIn = (path: string): string[] => basename(path).match(UUID) ?? [];

const homeOf = (rollout: string) => /^(.*)[\\/](?:archived_)?sessions[\\/]/.exec(rollout)?.[1] ?? '';

const names = sideFile((content) => {
  const entries = content.split('\n').map((line) => fields(line && parseFields(line)));
  return new Map(entries.map(({ id, thread_name }) => [id, text(thread_name)]));
});

export function threadName(rollout: string, threadId: string): string {
  return names(join(homeOf(rollout), 'session_index.jsonl')).get(threadId) ?? '';
}

const imports = sideFile((content) => {
  const records = items(parseFields(content)?.records);
  return new Map(records.map((record) => [record.imported_thread_id, text(record.source_path)]));
});

/** The id of the other host's session, or '' if Codex has not noted it. */
export function importedSession(rollout: string, threadId: string): string {
  const source = imports(join(homeOf(rollout), 'external_agent_session_imports.json')).get(threadId);
  // Windows' rules know both kinds of slash.
  return win32.basename(source ?? '', '.jsonl');
}

function textAt(path: string, offset: number): string {
  const buffer = Buffer.allocUnsafe(LINE_BYTES);
  const file = openSync(path, 'r');
  try {
    return buffer.toString('utf8', 0, readSync(file, buffer, 0, LINE_BYTES, offset));
  } finally {
    closeSync(file);
  }
}

interface Listing {
  home: string;
  /** By the file's own id. */
  files: Map<string | undefined, string>;
  /** The files that began with a revert, by their thread. */
  reverts: Map<string | undefined, string[]>;
}
let listing: Listing | undefined;

function listRollouts(home: string): Listing {
  const paths = ['sessions', 'archived_sessions'].flatMap((name) => {
    try {
      return readdirSync(join(home, name), { recursive: true, encoding: 'utf8' }).map((path) => join(home, name, path));
    } catch {
      return [];
    }
  });
  const rollouts = paths.filter((path) => path.endsWith('.jsonl'));
  const reverts = rollouts.filter((path) => idsIn(path).length > 1);
  return {
    home,
    files: new Map(rollouts.map((path) => [idsIn(path).at(-1), path])),
    reverts: Map.groupBy(reverts, (path) => idsIn(path)[0]),
  };
}

/** A revert begins a new file, which points at the byte of an older one up to which the history still holds. */
function revertedBy(path: string, { files }: Listing): Stretch[] {
  try {
    const header: Fields = fields(parseFields(textAt(path, 0).split('\n', 1)[0]));
    const base = fields(fields(header.payload).history_base);
    const older = files.get(text(base.thread_id));
    const firstDropped = older ? textAt(older, integer(base.end_byte_offset) ?? 0) : '';
    const from = timeOf(/^\{"timestamp": ?"([^"]+)"/.exec(firstDropped)?.[1]);
    const until = timeOf(header.timestamp);
    return from && until ? [{ from, until }] : [];
  } catch {
    // It was archived or compressed since it was listed.
    return [];
  }
}

/** The times during which the turns of this rollout's thread were begun and later reverted. */
export function revertedStretches(rollout: string): Stretch[] {
  const home = homeOf(rollout);
  const [thread, own] = idsIn(rollout);
  if (listing?.home !== home || (own && !listing.files.has(own))) listing = listRollouts(home);
  const known = listing;
  return known.reverts.get(thread)?.flatMap((path) => revertedBy(path, known)) ?? [];
}
