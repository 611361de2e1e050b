import { describe, expect, test } from 'vitest';
import { ensureProject } from '../../../core/base/projects/identity.ts';
import { embedRecords } from '../../../core/memory/meaning/embed-records.ts';
import { joinSketches } from '../../../core/memory/meaning/sketches.ts';
import { countEmbedded } from '../../../core/memory/meaning/vectors.ts';
import { search } from '../../../core/memory/search/search.ts';
import { embed, hasModel, MODEL_CACHE } from '../../support/model.ts';
import { sandbox } from '../../support/sandbox.ts';
import { addNote, addTurn } from '../recall/history.ts';

const FILLER = 'The stylesheet now uses a grid for the sidebar, and the icons are aligned with their labels.\n\n';
const FINDING = 'Customers were charged twice because the payment webhook is retried without an idempotency key.';
const QUESTION = 'shoppers debited repeatedly at the till';

function addHistory(box) {
  addTurn(box, { prompt: 'Bump the linter', answer: 'ESLint is at version 9 now.' });
  addNote(box, { content: 'Thumbnails are resized in a worker.' });
  return addTurn(box, {
    prompt: 'Tidy up',
    answer: `${FILLER.repeat(20)}## Cause\n${`${FINDING} `.repeat(6)}\n## Also\n${FILLER.repeat(20)}`,
  });
}

async function find(box, query, filter = {}) {
  const [vector] = await embed([query]);
  const projectId = ensureProject(box.mio, box.project).id;
  return search(box.mio, { projectId, query, limit: 10, vector, ...filter }).results;
}

const idsOf = (results) => results.map(({ id }) => id);

describe.runIf(hasModel('Search by meaning'))('with the model', () => {
  test('a question in other words finds the passage that answers, within its project and filters', async () => {
    const box = sandbox();
    const id = addHistory(box);
    addTurn(box, { cwd: box.repository('other'), prompt: 'Shoppers are debited repeatedly' });
    expect(await find(box, QUESTION)).toEqual([]);
    await embedRecords(box.mio, embed);
    expect(await find(box, QUESTION)).toMatchObject([{ id, content: expect.stringContaining(FINDING) }]);
    expect(await find(box, QUESTION, { host: 'pi' })).toEqual([]);
    expect(await find(box, 'medieval falconry')).toEqual([]);
  });

  test('of two like turns, the one whose session opened on the subject comes first', async () => {
    const box = sandbox();
    const [wanted, other] = ['Customers get billed doubly', 'The thumbnails are blurry'].map((opening, at) => {
      const session = { session_id: `session-${at}` };
      addTurn(box, { ...session, started_at: Date.now() - 60_000, prompt: opening });
      return addTurn(box, { ...session, prompt: 'Go on', answer: 'The cause was a retry in the queue.' });
    });
    await embedRecords(box.mio, embed);
    const found = idsOf(await find(box, 'cause of shoppers being charged twice'));
    expect(found.filter((id) => id === wanted || id === other)).toEqual([wanted, other]);
  });

  test('further wordings find what the query does not, by their words and by their meaning', async () => {
    const box = sandbox({ env: { MIO_MODEL_DIR: MODEL_CACHE } });
    const id = addHistory(box);
    const found = async (also) =>
      idsOf((await box.invoke('memory.search', { query: '为什么扣了两次款', also })).results);
    expect(await found(['', ' '])).toEqual([]);
    expect(await found(['payment retry', 'idempotency'])).toEqual([id]);
    await embedRecords(box.mio, embed);
    expect(await found([QUESTION, 'shoppers debited doubly'])).toEqual([id]);
  });

  test('identifiers, hashes and quoted errors match exactly', async () => {
    const box = sandbox();
    const exact = addTurn(box, {
      prompt: 'Tidy up',
      answer: `${FILLER.repeat(3)}In 9f3c2ab, ERR_POOL_17 said "connection slots are reserved".`,
    });
    addTurn(box, { prompt: 'The database refuses connections', answer: 'All connection slots were taken.' });
    await embedRecords(box.mio, embed);
    for (const query of ['9f3c2ab', 'ERR_POOL_17']) expect(idsOf(await find(box, query))).toEqual([exact]);
    expect(idsOf(await find(box, 'connection slots are reserved'))[0]).toBe(exact);
  });

  test('a language that the model does not know is found by its words alone', async () => {
    const box = sandbox();
    const id = addNote(box, { content: '部署失败时先清空缓存' });
    addNote(box, { content: '金额一律以分为单位' });
    await embedRecords(box.mio, embed);
    expect(idsOf(await find(box, '清空缓存'))).toEqual([id]);
  });

  test('vectors go with a record that is changed or forgotten, even while it is being embedded', async () => {
    const box = sandbox();
    const [edited, forgotten] = ['Prices are in cents.', 'Logs are kept a week.'].map((content) =>
      addNote(box, { content }),
    );
    await embedRecords(box.mio, embed);
    await box.invoke('memory.edit', { ids: [edited], content: FINDING });
    expect(countEmbedded(box.mio.store)).toEqual({ records: 2, embedded: 1 });
    await box.invoke('data.forget', { ids: [forgotten] });
    await embedRecords(box.mio, async (texts) => {
      await box.invoke('data.forget', { ids: [edited] });
      return embed(texts);
    });
    expect(countEmbedded(box.mio.store)).toEqual({ records: 0, embedded: 0 });
  });

  test('vectors go with a rewording that changes no search term', async () => {
    const box = sandbox();
    const id = addNote(box, { content: 'Migrate before the deploy.' });
    addTurn(box, { prompt: 'Migrate now?', answer: 'Do.' });
    await embedRecords(box.mio, embed);
    await box.invoke('memory.edit', { ids: [id], content: 'Do not migrate until after the deploy.' });
    box.mio.store.write([], () => box.mio.store.run("UPDATE turns SET answer = 'Do not.'"));
    expect(countEmbedded(box.mio.store)).toEqual({ records: 2, embedded: 0 });
  });

  test('joined sketches follow their records: none is missed, and none stays of a forgotten one', async () => {
    const box = sandbox();
    const { store } = box.mio;
    const blocks = () =>
      store.all('SELECT length(sketches) AS bytes FROM note_sketch_blocks').map(({ bytes }) => bytes);
    const first = addNote(box, { content: 'Thumbnails are resized in a worker.' });
    await embedRecords(box.mio, embed);
    const [oneSketch] = blocks();
    const second = addNote(box, { content: FINDING });
    await embedRecords(box.mio, embed);
    expect(blocks()).toEqual([2 * oneSketch]);
    await box.invoke('data.forget', { ids: [first] });
    expect(blocks()).toEqual([null]);
    expect(idsOf(await find(box, QUESTION))).toEqual([second]);
    await box.invoke('data.forget', { ids: [second] });
    await joinSketches(store);
    expect(blocks()).toEqual([]);
  });

  test('the built programs embed a history in the background, and search it with or without the runtime', async () => {
    const box = sandbox({ env: { MIO_MODEL_DIR: MODEL_CACHE } });
    const id = addHistory(box);
    for (let at = 0; at < 60; at++) addTurn(box, { prompt: `Rename variable ${at}` });
    await box.run(['runtime', 'start']);
    await expect.poll(() => countEmbedded(box.mio.store).embedded).toBe(63);
    expect(await box.json(['model', 'wait'])).toMatchObject({ state: 'installed', records: 63, embedded: 63 });
    expect(idsOf((await box.invoke('memory.search', { query: QUESTION })).results)).toEqual([id]);
    await box.run(['runtime', 'stop']);
    expect(idsOf((await box.json(['search', QUESTION])).results)).toEqual([id]);
  });
});
