import type { Call } from '../../base/operations/handlers.ts';
import { redact } from '../../base/redaction/redact.ts';
import { extraFields } from '../../base/store/extra-fields.ts';
import type { Store } from '../../base/store/store.ts';
import { isoTime } from '../../base/system/text.ts';
import { toHostName } from '../../contract/host-names.ts';
import type { OldMemory } from '../../contract/legacy-tools.ts';
import type { SearchResult } from '../../contract/memory.ts';
import type { Output, ParsedInput } from '../../contract/operations.ts';
import { archiveNotes, requireNote } from '../../memory/notes/changes.ts';
import { restoreNotes } from '../../memory/notes/merge.ts';
import { moveNotes } from '../../memory/notes/move.ts';
import { recordNote } from '../../memory/notes/record.ts';
import { type NoteRow, noteRow, toNote } from '../../memory/notes/rows.ts';
import { annotateNote } from '../../memory/notes/writes.ts';
import { agentName } from '../insights/agent-names.ts';
import { reuseEvidence, verifiedReusesOf } from '../insights/experience.ts';
import { projectToRead, projectToWrite } from '../insights/project-scope.ts';
import { recallIn } from '../insights/quotations.ts';

function oldNote(row: NoteRow): OldMemory {
  const { id, timestamp, kind, content, tags, project } = toNote(row);
  const own = { id, type: 'note' as const, timestamp, kind, content, tags, project };
  return { source: row.host ?? 'mcp', ...extraFields(row.extra), ...own, scope: project ? 'project' : 'global' };
}

/** Notes come whole, since the old tools had no way to open one. */
export function toOldMemory(store: Store, result: SearchResult): OldMemory {
  const { projectId: _, ...found } = result;
  const note = found.type === 'note' ? noteRow(store, found.id) : undefined;
  const observed = { kind: found.type, tags: [], scope: 'project' as const, source: `${found.host}-observer` };
  return { ...found, ...(note ? oldNote(note) : observed), evidence: reuseEvidence(verifiedReusesOf(store, found.id)) };
}

export function recordOldMemory(
  { source, ...input }: ParsedInput<'legacy.record'>,
  call: Call,
): Output<'legacy.record'> {
  const { mio, caller } = call;
  const place = input.scope === 'global' ? null : projectToWrite(call, input.project);
  const host = toHostName(agentName(source)) ?? caller.host ?? agentName(source) ?? undefined;
  const fields = {
    ...input,
    kind: input.kind ?? 'note',
    paths: [],
    cues: [],
    pinned: false,
    project: place?.root ?? place?.id,
  };
  const { id, duplicate, redacted } = recordNote(fields, { ...call, caller: { ...caller, host } });
  if (source && !duplicate) mio.store.write('memory', () => annotateNote(mio, id, { source: redact(source) }));
  return { ...oldNote(requireNote(mio.store, id)), duplicate, ...(redacted && { redacted }) };
}

export async function queryOldMemory(input: ParsedInput<'legacy.query'>, call: Call): Promise<Output<'legacy.query'>> {
  const { query, limit, kind, tags, scope } = input;
  const project = projectToRead(call, input);
  const filters = { kind, tags: tags.length > 0 ? tags : undefined, scope: scope === 'global' ? scope : undefined };
  const found = await recallIn(call, project, { query, limit, ...filters });
  const results = found.map((result) => toOldMemory(call.mio.store, result));
  const global = results.filter((result) => result.scope === 'global').length;
  const layers = { project: results.length - global, global };
  return {
    query,
    project: project?.name ?? null,
    scope,
    layers,
    kind: kind ?? null,
    tags,
    count: results.length,
    results,
  };
}

export function archiveOldMemory(input: ParsedInput<'legacy.archive'>, call: Call): Output<'legacy.archive'> {
  const { mio } = call;
  const { ids, restore, reason } = input;
  const project = projectToRead(call, input);
  return mio.store.write('memory', () => {
    const { mine = [], foreign = [] } = Object.groupBy(ids, (id) => {
      const owner = input.project && noteRow(mio.store, id)?.project_id;
      return owner && owner !== project?.id ? 'foreign' : 'mine';
    });
    const { notes, notFound } = restore ? restoreNotes(mio, mine) : archiveNotes(mio, mine);
    const archived = notes.map(({ id }) => id);
    if (!restore) for (const id of archived) annotateNote(mio, id, { archiveReason: reason && redact(reason) });
    const counts = { archived, archivedCount: archived.length, notFound: [...notFound, ...foreign] };
    return { project: project?.name ?? null, restored: restore, ...counts };
  });
}

export function migrateOldMemory(input: ParsedInput<'legacy.migrate'>, call: Call): Output<'legacy.migrate'> {
  const { mio } = call;
  const { ids, scope, reason } = input;
  const target = scope === 'global' ? null : projectToWrite(call, input.project);
  return mio.store.write('memory', () => {
    const origins = new Map(ids.map((id) => [id, noteRow(mio.store, id)?.project ?? 'global']));
    const { notes, unchanged, notFound } = moveNotes(mio, ids, target?.id ?? null);
    const updated = notes.map(({ id }) => id);
    const migratedAt = isoTime(mio.machine.now());
    for (const id of updated) {
      annotateNote(mio, id, { migratedAt, migratedFrom: origins.get(id), migrateReason: reason && redact(reason) });
    }
    const project = (target ?? projectToRead(call, input))?.name ?? null;
    return { project, scope, updated, updatedCount: updated.length, unchanged, notFound };
  });
}
