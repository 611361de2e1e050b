import { join } from 'node:path';
import { expect, test } from 'vitest';
import { verbatim } from '../../../core/contract/message.ts';
import { recordEvent } from '../../../core/supervision/events/record-event.ts';
import { addTurn } from '../../memory/recall/history.ts';
import { sandbox } from '../../support/sandbox.ts';

async function send(from, to) {
  const { path } = await from.invoke('data.export', { path: join(from.home, 'all.jsonl'), overwrite: true });
  await to.invoke('data.import', { path });
}

test('a later confirmation or registration reaches a store that has the earlier one, and never the reverse', async () => {
  const [laptop, desktop] = [sandbox(), sandbox()];
  const note = await laptop.invoke('memory.record', { content: 'Refunds go through the gateway' });
  const agents = { sourceAgent: 'codex', targetAgent: 'pi', experienceId: note.id };
  const verdict = { reuse: true, behaviorChanged: false, outcomeImproved: true };
  const { id } = (await laptop.invoke('experience.reuse', { ...agents, ...verdict })).evidence;
  laptop.mio.store.write([], () => laptop.mio.store.run("UPDATE reuses SET source = 'auto_claim'"));
  await laptop.invoke('agent.register', { agentId: 'bot' });
  await send(laptop, desktop);

  laptop.clock.offset += 1000;
  await laptop.invoke('experience.confirm', { id });
  await laptop.invoke('agent.register', { agentId: 'bot', capabilities: ['sql'] });
  await send(desktop, laptop);
  await send(laptop, desktop);
  for (const { invoke, mio } of [laptop, desktop]) {
    expect((await invoke('experience.list', { all: true })).records).toMatchObject([{ id, confirmed: true }]);
    expect((await invoke('agent.list')).agents).toMatchObject([{ capabilities: ['sql'] }]);
    expect(mio.store.all('SELECT reuse_count FROM notes')).toEqual([{ reuse_count: 1 }]);
  }
});

test("forgetting a session takes the events that quote its goal, and leaves another's", async () => {
  const box = sandbox();
  const { store } = box.mio;
  addTurn(box, { prompt: 'Plan the merger' });
  const { session_id: session } = store.get('SELECT session_id FROM turns');
  for (const id of [session, 'another']) {
    store.write([], () =>
      store.run(
        `INSERT INTO goals (id, host, session_id, objective, max_turns, status, created_at, updated_at)
         VALUES (?, 'codex', ?, 'Merge', 1, 'blocked', 0, 0)`,
        ...[`goal_${id}`, id],
      ),
    );
    const source = { source: 'goal', sourceId: `goal_${id}`, sourceName: 'Merge', projectId: null };
    recordEvent(box.mio, { ...source, type: 'failed', text: verbatim('The goal is blocked.'), episode: 'failed' });
  }
  await box.invoke('data.forget', { ids: [session] });
  expect((await box.invoke('events.list')).events).toMatchObject([{ sourceId: 'goal_another' }]);
  expect((await box.invoke('episodes.list')).episodes).toMatchObject([{ sourceId: 'goal_another' }]);
});

async function twoHomes(...contents) {
  const [laptop, desktop] = [sandbox(), sandbox()];
  desktop.clock.offset = -400 * 86_400_000;
  const ids = [];
  for (const content of contents) ids.push((await laptop.invoke('memory.record', { content, scope: 'global' })).id);
  await send(laptop, desktop);
  async function exchange() {
    await send(laptop, desktop);
    await send(desktop, laptop);
    const columns = 'id, content, tags, pinned, superseded_by, archived_at, rivals';
    const [ours, theirs] = [laptop, desktop].map(({ mio }) =>
      mio.store.all(`SELECT ${columns} FROM notes ORDER BY id`),
    );
    expect(ours).toEqual(theirs);
    return ours;
  }
  return { laptop, desktop, ids, exchange };
}

test('the fields of a note merge separately, and its tags one by one, whatever the clocks say', async () => {
  const { laptop, desktop, ids, exchange } = await twoHomes('Staging listens on 8080');
  await laptop.invoke('memory.edit', { ids, tags: ['old'] });
  await exchange();
  await laptop.invoke('memory.pin', { ids, pinned: true });
  await laptop.invoke('memory.edit', { ids, addTags: ['ports'] });
  await desktop.invoke('memory.edit', { ids, content: 'Staging listens on 9090', tags: ['staging'] });
  const [note] = await exchange();
  expect(note).toMatchObject({ content: 'Staging listens on 9090', pinned: 1, rivals: null });
  expect(JSON.parse(note.tags).sort()).toEqual(['ports', 'staging']);
});

test('of two edits of one text the loser is kept, through later edits too', async () => {
  const { laptop, desktop, ids, exchange } = await twoHomes('Deploy on Monday');
  await laptop.invoke('memory.edit', { ids, content: 'Deploy on Tuesday' });
  await desktop.invoke('memory.edit', { ids, content: 'Deploy on Friday' });
  const [{ content, rivals }] = await exchange();
  expect([content, JSON.parse(rivals)[0].text].sort()).toEqual(['Deploy on Friday', 'Deploy on Tuesday']);
  await laptop.invoke('memory.edit', { ids, content: 'Deploy daily' });
  expect(await exchange()).toMatchObject([{ content: 'Deploy daily', rivals }]);
});

test('two notes never supersede each other', async () => {
  const { laptop, desktop, ids, exchange } = await twoHomes('Indent with tabs', 'Indent with spaces');
  await laptop.invoke('memory.supersede', { ids: [ids[0]], by: ids[1] });
  await desktop.invoke('memory.supersede', { ids: [ids[1]], by: ids[0] });
  expect((await exchange()).filter(({ superseded_by }) => superseded_by)).toHaveLength(1);
});

test('the same text recorded twice is one note, which either id forgets', async () => {
  const { laptop, desktop, exchange } = await twoHomes();
  const note = { content: 'Prices are in cents', scope: 'global' };
  const recorded = [
    await laptop.invoke('memory.record', { ...note, pinned: true }),
    await desktop.invoke('memory.record', { ...note, tags: ['money'] }),
  ];
  const [first, second] = recorded.map(({ id }) => id).sort();
  expect(await exchange()).toMatchObject([{ id: first, pinned: 1, tags: '["money"]', rivals: null }]);
  expect(await laptop.invoke('data.forget', { ids: [second] })).toMatchObject({ notes: 1 });
  await send(desktop, laptop);
  expect(laptop.mio.store.all('SELECT id FROM notes')).toEqual([]);
});
