// What hosts write into memories of their own, taken in under the choices that hold for their transcripts.

import { dirname } from 'node:path';
import type { HostFact } from '../../agents/adapter/memories.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { exclusionGate, wasPaused } from '../../base/kept-out/gate.ts';
import { FolderPast } from '../../base/projects/past.ts';
import { redactMessage } from '../../base/redaction/message.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Env } from '../../base/system/machine.ts';
import { reasonOf } from '../../contract/errors.ts';
import type { HostName } from '../../contract/host-names.ts';
import { type Message, say } from '../../contract/message.ts';
import { type FileFact, factId, keepInStep } from '../note-files/follow.ts';
import { readNoteFile } from '../note-files/read.ts';
import { filesIn, memoryPlaces } from './places.ts';
import { readRules } from './rules.ts';

type Warn = (path: string, message: Message) => void;

/** Gives each of a host's facts its project, and the test by which it is let in. */
function placing(mio: Mio, host: HostName): (fact: HostFact, path: string, modifiedAt: number) => FileFact {
  const rules = readRules(mio);
  const excludedUntil = exclusionGate(mio, rules);
  const folders = new Map<string, FolderPast>();
  function pastOf(folder: string): FolderPast {
    const past = folders.get(folder) ?? new FolderPast(mio, folder);
    folders.set(folder, past);
    return past;
  }
  return ({ folder, name, ...fact }, path, modifiedAt) => {
    const where = folder ? pastOf(folder).attribute({ at: modifiedAt, recordedAt: modifiedAt }) : undefined;
    const projectId = where?.place.id ?? null;
    const until = excludedUntil(host, where?.relation ?? {});
    return {
      ...fact,
      id: factId(host, dirname(path), name ?? fact.content),
      path,
      modifiedAt,
      projectId,
      host,
      admits: (writtenAt) => writtenAt > until && writtenAt >= rules.oldest && !wasPaused(rules, writtenAt, writtenAt),
      prepare: () => where?.ensure(),
    };
  };
}

export async function readMemories(mio: Mio, host: HostName, env: Env, warn: Warn): Promise<void> {
  const { memories } = HOSTS[host];
  if (!memories) return;
  const unread: string[] = [];
  function leave(path: string, error: unknown): void {
    unread.push(path);
    warn(path, redactMessage(say('This memory could not be read ({reason}).', { reason: reasonOf(error) })));
  }
  const paths = memoryPlaces(mio, host, env).flatMap((place) => [...filesIn(place, leave)]);
  const read = paths.length > 0 ? await memories.loadReader() : undefined;
  const roots = mio.store.all<{ root: string }>('SELECT DISTINCT root FROM project_roots');
  const knownFolders = roots.map(({ root }) => root);
  const place = placing(mio, host);
  const facts = paths.flatMap((path) => {
    try {
      const { text, modifiedAt } = readNoteFile(path);
      return read?.({ path, text, knownFolders }).map((fact) => place(fact, path, modifiedAt)) ?? [];
    } catch (error) {
      leave(path, error);
      return [];
    }
  });
  keepInStep(mio, { owner: host, facts, unread });
}
