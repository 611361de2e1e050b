import assert from 'node:assert/strict';

const SIDECARS = 16;

/** Sidecars that open a new store at the same moment, and write, search and start the runtime. */
export async function crowd(box, notesEach) {
  const sidecars = await Promise.all(Array.from({ length: SIDECARS }, () => box.mcp()));
  const replies = [];
  await Promise.all(
    sidecars.map(async ({ call }, sidecar) => {
      for (let n = 0; n < notesEach; n++) {
        replies.push(await call('memory_record', { content: `Sidecar ${sidecar} wrote note ${n}` }));
        replies.push(await call('memory_query', { query: `note ${n}` }));
      }
      replies.push(await call('watch_file', { path: `build-${sidecar}.log`, ok: 'built' }));
    }),
  );
  assert.deepEqual(
    replies.filter((reply) => reply.error),
    [],
  );
  const count = (table) => box.mio.store.get(`SELECT count(*) AS n FROM ${table}`).n;
  assert.deepEqual(['notes', 'watches', 'projects'].map(count), [SIDECARS * notesEach, SIDECARS, 1]);
  return { sidecars: SIDECARS, calls: replies.length };
}
