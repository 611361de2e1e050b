// Before 1.2, OpenCode kept each session, message and part in a JSON file of its own.

import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { codeOf } from '../../../contract/errors.ts';
import { say } from '../../../contract/message.ts';
import type { StoredSession } from '../../adapter/transcripts.ts';
import { readWhole, warnOfSize } from '../../adapter/whole-file.ts';
import { type Fields, fields, isOverfull, parseFields, text, timeOf } from '../../turns/fields.ts';
import type { TurnRecorder } from '../../turns/recorder.ts';
import { messageReader, type Session, toMessage } from './transcripts-messages.ts';

const DAMAGED = say('One of its files is incomplete or not valid JSON, so a turn may be incomplete.');

const MAX_MEGABYTES = 32;

function recordAt(path: string, turns: TurnRecorder): Fields | undefined {
  const content = readWhole(path, MAX_MEGABYTES);
  const record = parseFields(content);
  if (record) return record;
  if (content === undefined || isOverfull(content)) warnOfSize(turns, path, MAX_MEGABYTES);
  else turns.warning = DAMAGED;
  return undefined;
}

/** In the order of their names, which is that of their making. */
function recordsIn(folder: string, turns: TurnRecorder): Fields[] {
  let names: string[] = [];
  try {
    names = readdirSync(folder).filter((name) => name.endsWith('.json'));
  } catch (error) {
    if (codeOf(error) !== 'ENOENT') throw error;
  }
  return names.sort().flatMap((name) => {
    const record = recordAt(join(folder, name), turns);
    return record ? [{ ...record, id: basename(name, '.json') }] : [];
  });
}

function* read(storage: string, session: Session, turns: TurnRecorder, from: number): Iterable<void> {
  const take = messageReader(turns, session);
  const messages = recordsIn(join(storage, 'message', session.id), turns).map((data) =>
    toMessage({ id: data.id, data }),
  );
  for (const message of messages.sort((a, b) => a.createdAt - b.createdAt)) {
    if (message.createdAt < from) continue;
    turns.position = message.createdAt;
    take({ ...message, parts: recordsIn(join(storage, 'part', message.id), turns) });
    yield;
  }
}

/** `path` is `storage/session/<project>/<session>.json`. */
export function sessionInFile(path: string): StoredSession {
  const info = parseFields(readWhole(path, MAX_MEGABYTES));
  const { created, updated } = fields(info?.time);
  const session: Session = {
    id: basename(path, '.json'),
    rootId: text(info?.parentID) || basename(path, '.json'),
    directory: text(info?.directory),
    title: text(info?.title),
    createdAt: timeOf(created) ?? 0,
    headless: false,
  };
  return {
    id: session.id,
    version: `${updated}`,
    activeAt: timeOf(updated) ?? Date.now(),
    read(turns, position) {
      // For its warning.
      if (!info) recordAt(path, turns);
      return read(join(path, '..', '..', '..'), session, turns, position);
    },
  };
}
