import type { Handlers } from '../dispatch/handlers.ts';
import { resolveProject } from '../projects/scope.ts';
import { newId } from '../system/ids.ts';
import { redact } from '../system/redact.ts';
import { isoTime } from '../system/text.ts';

export const memoryHandlers = {
  'memory.record': (input, call) => {
    const { store, machine } = call.mio;
    const place = input.scope === 'global' ? null : resolveProject(call, input.project);
    const now = machine.now();
    const note = {
      id: newId('mem'),
      content: redact(input.content),
      kind: input.kind,
      tags: input.tags.map(redact),
      projectId: place?.id ?? null,
      branch: place?.branch ?? null,
      host: call.caller.host ?? null,
      sessionId: call.caller.sessionId ?? null,
    };
    store.write('memory', () =>
      store.run(
        `INSERT INTO notes (id, project_id, content, kind, tags, branch, host, session_id, created_at, updated_at)
         VALUES (@id, @projectId, @content, @kind, @tags, @branch, @host, @sessionId, @now, @now)`,
        { ...note, tags: JSON.stringify(note.tags), now },
      ),
    );
    const timestamp = isoTime(now);
    const fresh = { paths: [], pinned: false, archived: false, supersededBy: null };
    return { ...note, ...fresh, project: place?.name ?? null, timestamp, updatedAt: timestamp };
  },
} satisfies Handlers;
