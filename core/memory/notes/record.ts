import type { Call } from '../../base/operations/handlers.ts';
import { resolveProject } from '../../base/projects/scope.ts';
import { redact } from '../../base/redaction/redact.ts';
import type { Store } from '../../base/store/store.ts';
import { newId } from '../../base/system/ids.ts';
import type { RecordedNote } from '../../contract/memory.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { fingerprint } from '../terms/similarity.ts';
import { changeNotes, requireNote } from './changes.ts';
import { losesSecret, storedCues, storedKind, storedPaths, storedTags, withoutRoots } from './fields.ts';
import { indexNote } from './indexing.ts';
import { IS_CURRENT, IS_OWN, toNote } from './rows.ts';
import { similarNotes } from './similar-notes.ts';
import { supersedeNotes } from './supersede.ts';

export function findDuplicate(
  store: Store,
  content: string,
  projectId: string | null,
  replaced: string[],
): string | undefined {
  const print = fingerprint(content);
  // A stored fingerprint may come from an earlier release, which told fewer texts apart.
  return store
    .all<{ id: string; content: string }>(
      `SELECT id, content FROM notes WHERE fingerprint = ? AND +project_id IS ? AND ${IS_CURRENT} AND ${IS_OWN} ORDER BY seq`,
      print,
      projectId,
    )
    .find((note) => !replaced.includes(note.id) && fingerprint(note.content) === print)?.id;
}

export function recordNote(input: ParsedInput<'memory.record'>, call: Call): RecordedNote {
  const { mio, caller } = call;
  const { store } = mio;
  const place = input.scope === 'global' ? null : resolveProject(call, input.project);
  const root = place?.root ?? null;
  const replaced = [input.supersedes ?? []].flat();
  const fields = {
    content: withoutRoots(redact(input.content), root ? [root] : []),
    kind: storedKind(input.kind),
    tags: storedTags(input.tags),
    paths: storedPaths(input.paths, root),
    cues: storedCues(input.cues),
    pinned: Number(input.pinned),
    projectId: place?.id ?? null,
    branch: place?.branch ?? null,
    host: caller.host ?? null,
    sessionId: caller.sessionId ?? null,
  };
  const { note, duplicate } = store.write('memory', () => {
    for (const id of replaced) requireNote(store, id);
    const existing = findDuplicate(store, fields.content, fields.projectId, replaced);
    const id = existing ?? newId('mem');
    if (existing) {
      changeNotes(mio, [id], (old) => ({
        kind: old.kind === 'note' ? fields.kind : undefined,
        tags: storedTags([...JSON.parse(old.tags), ...input.tags]),
        paths: storedPaths([...JSON.parse(old.paths), ...input.paths], root),
        cues: storedCues([...JSON.parse(old.cues), ...input.cues]),
        pinned: old.pinned || fields.pinned,
      }));
    } else {
      store.run(
        `INSERT INTO notes (id, project_id, content, kind, tags, paths, cues, pinned, branch, host, session_id, created_at, updated_at)
         VALUES (@id, @projectId, @content, @kind, @tags, @paths, @cues, @pinned, @branch, @host, @sessionId, @now, @now)`,
        { ...fields, id, now: mio.machine.now() },
      );
      indexNote(mio, id);
    }
    if (replaced.length > 0) supersedeNotes(mio, replaced, id);
    return { note: requireNote(store, id), duplicate: Boolean(existing) };
  });
  const redacted = losesSecret(input.content, input.kind, input.tags, input.paths, input.cues);
  return { ...toNote(note), duplicate, redacted, similar: duplicate ? [] : similarNotes(store, note) };
}
