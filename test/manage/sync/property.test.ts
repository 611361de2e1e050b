// MIO_TEST_SEEDS=50 tries more histories.
import { expect, test } from 'vitest';
import { readTombstones } from '../../../core/base/tombstones/tombstones.ts';
import { hearNewTurns } from '../../../core/memory/rules/hear.ts';
import { addTurn, edited, ran } from '../../memory/recall/history.ts';
import { everythingIn, joining, linked } from './machines.ts';

const STEPS = 90;
const DAY_MS = 86_400_000;
const SHARED_TEXTS = ['Prices are in cents', 'The queue is SQS'];
const INSTRUCTIONS = ['From now on, always use pnpm instead of npm.', 'From now on, never push to main.'];
const CURE = [ran('npm test', 1, 'TypeError: total is not a function'), edited('cart.ts'), ran('npm test')];
const SEEDS = Array.from({ length: Number(process.env.MIO_TEST_SEEDS ?? 2) }, (_, index) => index + 1);

function dice(seed) {
  let state = Math.imul(seed, 2654435761) >>> 0;
  function below(limit) {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * limit);
  }
  return { below, pick: (items) => items[below(items.length)] };
}

/** As a killed process, it writes nothing from some transaction on. That one is rolled back. */
async function syncUntilKilled(box, transactions) {
  const { store } = box.mio;
  const { write } = store;
  let left = transactions;
  store.write = (topics, work) => {
    if (store.db.inTransaction) return write.call(store, topics, work);
    if (left < 0) throw new Error('Killed');
    return write.call(store, topics, () => {
      const result = work();
      if (--left < 0) throw new Error('Killed');
      return result;
    });
  };
  await box.sync().catch((error) => expect(error.message).toBe('Killed'));
  box.mio.close();
}

function memoryOf({ mio: { store } }) {
  const notes = store.all(
    `SELECT id, content, kind, tags, cues, pinned, superseded_by, archived_at, rivals, twins,
       (SELECT remote FROM projects WHERE id = project_id) AS origin FROM notes ORDER BY id`,
  );
  return {
    notes: notes.map((note) => ({ ...note, tags: JSON.parse(note.tags).sort(), cues: JSON.parse(note.cues).sort() })),
    turns: store.all('SELECT id, prompt, answer FROM turns ORDER BY id'),
    sayings: store.all('SELECT id, rule_id, dismissed, worded FROM sayings ORDER BY id'),
    dismissedFixes: store.all('SELECT * FROM dismissed_fixes ORDER BY id'),
  };
}

/** The forgettings of the blog that a machine has made or heard of. */
const blogForgettings = ({ machine }) =>
  new Set(readTombstones(machine).all.flatMap(({ type, stamp, at }) => (type === 'project' ? (stamp ?? at) : [])));

/** What users do, and the texts that they wrote and have not knowingly replaced, with the id of each one's record.
 * `inBlog` has, for each record that was left in the blog, the forgettings of it that its machine knew of. */
function users({ below, pick }) {
  const written = new Map();
  const inBlog = new Map();
  let serial = 0;
  const fresh = () => `word${++serial}x`;
  const any = (box, table) => pick(box.mio.store.all(`SELECT * FROM ${table} ORDER BY seq`));
  const onNote = (act) => (box) => {
    const note = any(box, 'notes');
    return note && act(box, [note.id], note);
  };
  async function record(box) {
    const text = fresh();
    written.set(text, await box.record(text, { cues: [fresh()] }));
  }
  const edit = onNote(async (box, ids, note) => {
    const content = fresh();
    await box.invoke('memory.edit', { ids, content });
    written.delete(note.content);
    // A learned rule goes with its evidence, and leaves no tombstone.
    if (!note.extra) written.set(content, note.id);
  });
  async function blog(box) {
    const text = fresh();
    const id = await (below(2)
      ? box.record(text, { project: box.blog })
      : addTurn(box, { prompt: text, cwd: box.blog }));
    written.set(text, id);
    inBlog.set(id, blogForgettings(box));
  }
  function instruct(box) {
    addTurn(box, { prompt: pick(INSTRUCTIONS), steps: CURE });
    return hearNewTurns(box.mio);
  }
  function decide(box) {
    const id = pick(box.mio.store.all('SELECT rule_id AS id FROM sayings UNION ALL SELECT id FROM fixes'))?.id;
    return id && box.invoke('learn.dismiss', { id, dismissed: below(3) > 0 });
  }
  function setClock(box) {
    box.clock.offset = (below(2000) - 1000) * DAY_MS;
  }
  const sync = (box) => box.sync();
  const actions = [
    record,
    record,
    edit,
    edit,
    blog,
    blog,
    blog,
    instruct,
    decide,
    decide,
    setClock,
    setClock,
    sync,
    sync,
    sync,
    sync,
    (box) => box.invoke('data.forget', { ids: [box.blog] }).catch((error) => expect(error.code).toBe('not_found')),
    (box) => syncUntilKilled(box, below(20)),
    (box) => box.record(pick(SHARED_TEXTS)),
    onNote((box, ids, note) => box.invoke('memory.pin', { ids, pinned: !note.pinned })),
    onNote((box, ids) => box.invoke('memory.edit', { ids, addTags: [`t${below(3)}`], removeTags: [`t${below(3)}`] })),
    onNote((box, ids, note) => box.invoke(note.archived_at ? 'memory.restore' : 'memory.archive', { ids })),
    onNote((box, ids, note) => {
      inBlog.delete(note.id);
      return box.invoke('memory.move', { ids, scope: note.project_id ? 'global' : 'project' });
    }),
    onNote((box, ids) =>
      box
        .invoke('memory.supersede', { ids, by: any(box, 'notes').id })
        .catch((error) => expect(error.code).toBe('conflict')),
    ),
    (box) => {
      const prompt = fresh();
      written.set(prompt, addTurn(box, { prompt }));
    },
    (box) => {
      const { store } = box.mio;
      const values = [fresh(), box.machine.now(), any(box, 'turns')?.id ?? ''];
      store.write('turns', () => store.run('UPDATE turns SET answer = ?, updated_at = ? WHERE id = ?', ...values));
    },
    (box) => {
      const id = any(box, pick(['notes', 'turns']))?.id;
      inBlog.delete(id);
      return id && box.invoke('data.forget', { ids: [id] });
    },
  ];
  return { written, inBlog, act: (box) => pick(actions)(box) };
}

test.each(SEEDS)('three machines end the same after history %i', { timeout: 240_000 }, async (seed) => {
  const { remote, machines } = await linked('a', 'b', 'c');
  const random = dice(seed);
  const { written, inBlog, act } = users(random);
  for (const box of machines) box.blog = box.clone('blog');
  for (let step = 0; step < STEPS; step++) await act(random.pick(machines));
  for (let round = 0; round < 3; round++) for (const box of machines) await box.sync();
  const late = await joining(remote, 'late');
  expect(await late.sync()).toMatchObject({ sent: 0, link: { damaged: [] } });

  const memory = memoryOf(late);
  for (const box of machines) {
    expect(memoryOf(box)).toEqual(memory);
    expect((await box.invoke('sync.status')).link.pending).toBe(0);
  }
  const [held, onRemote] = [JSON.stringify(memory), everythingIn(remote)];
  const forgotten = new Set(machines.flatMap(({ machine }) => readTombstones(machine).all.map(({ id }) => id)));
  for (const [text, id] of written) {
    expect({ text, held: held.includes(text), onRemote: onRemote.includes(text) }).toEqual({
      text,
      held: !forgotten.has(id),
      onRemote: !forgotten.has(id),
    });
  }
  const forgettings = blogForgettings(late);
  for (const [id, known] of inBlog)
    expect({ id, forgotten: forgotten.has(id) }).toEqual({ id, forgotten: !forgettings.isSubsetOf(known) });
  const successors = new Map(memory.notes.map(({ id, superseded_by }) => [id, superseded_by]));
  for (let id of successors.keys()) {
    for (let hops = 0; id && hops <= successors.size; hops++) id = successors.get(id);
    expect(id).toBeNull();
  }
});
