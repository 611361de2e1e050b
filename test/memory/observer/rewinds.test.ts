import fc from 'fast-check';
import { expect, test } from 'vitest';
import { LiveReadings } from '../../../core/memory/observer/live-readings.ts';
import { observe } from '../../../core/memory/observer/pass.ts';
import { sessionStartContext } from '../../../core/memory/recall/opening.ts';
import { promptContext } from '../../../core/memory/recall/unasked.ts';
import { sandbox } from '../../support/sandbox.ts';
import { conversation, found } from './conversation.ts';
import { storedTurns } from './samples.ts';

const undone = (turns) => turns.filter((turn) => turn.undone).map(({ prompt }) => prompt);

test('a rewind undoes turns stored long before, with their fixes and sub-agents, and none is told as fact', async () => {
  const box = sandbox();
  const talk = conversation(box).turn('Round the totals');
  const kept = talk.last;
  const task = 'Cache the tariff lookups in memcached with a ninety second expiry';
  talk
    .ask(task)
    .tool('Bash', { command: 'npm test' }, 'Exit code 1\nTypeError: tariff is not a function', { failed: true });
  conversation(box, { id: talk.id, agentId: 'a1', began: talk.now() }).turn('Survey').save();
  talk
    .tool('Edit', { file_path: 'tariff.js' })
    .tool('Bash', { command: 'npm test' })
    .answer('Tariffs go through memcached.');
  await talk.turn('Thanks').read();
  const audience = (sessionId) => ({ host: 'claude-code', sessionId, cwd: box.project });
  const fixes = () => box.mio.store.all('SELECT id FROM fixes');
  expect(promptContext(box.mio, audience('before'), task)).toContain('memcached');
  expect(fixes()).toHaveLength(1);

  talk.last = kept;
  expect(undone(await talk.turn('Fix the footer').read())).toEqual([task, 'Survey', 'Thanks']);
  expect(fixes()).toEqual([]);
  expect(promptContext(box.mio, audience('after'), task)).toBeNull();
  expect(sessionStartContext(box.mio, audience('next'))).not.toContain('memcached');
  expect(await found(box, 'memcached')).toMatchObject([
    { undone: true, content: expect.stringMatching(/^\(undone\)/) },
  ]);
});

test('a compaction, a late result, repeated history and a fork undo nothing', async () => {
  const box = sandbox();
  const talk = conversation(box).turn('One');
  const early = talk.last;
  talk.turn('Two').compact('So far.').turn('Three');
  talk.line({ type: 'progress', parentUuid: early }).turn('Four');
  await talk.read();
  for (const line of talk.lines.slice(0, 4)) talk.raw(line);
  await talk.turn('Five').read();
  const fork = conversation(box, { began: talk.now() });
  for (const line of talk.lines.slice(0, 4)) fork.raw({ ...line, sessionId: fork.id, forkedFrom: talk.id });
  fork.last = early;
  const turns = await fork.turn('Six').read();
  expect(turns.map(({ prompt }) => prompt)).toEqual(['One', 'Two', 'Three', 'Four', 'Five', 'Six']);
  expect(undone(turns)).toEqual([]);
});

test('exactly the turns off the last branch are undone, however the reading was interrupted', async () => {
  const box = sandbox();
  box.chooseToRead();
  const step = fc.record({ from: fc.option(fc.nat(), { freq: 2 }), read: fc.constantFrom('no', 'live', 'anew') });
  const property = fc.asyncProperty(fc.array(step, { minLength: 2, maxLength: 14 }), async (steps) => {
    const talk = conversation(box);
    const ends = [{ last: null, branch: [] }];
    let live = new LiveReadings();
    const read = () => observe(box.mio, { targets: [{ host: 'claude-code', path: talk.save().path }], live });
    for (const [place, { from, read: how }] of steps.entries()) {
      const { last, branch } = from === null ? ends.at(-1) : ends[from % ends.length];
      talk.last = last;
      ends.push({ last: talk.turn(`Turn ${place}`).last, branch: [...branch, `Turn ${place}`] });
      if (how === 'anew') live = new LiveReadings();
      if (how !== 'no') await read();
    }
    await read();
    const turns = (await storedTurns(box)).filter(({ sessionId }) => sessionId === talk.id);
    expect(turns).toHaveLength(steps.length);
    expect(turns.filter((turn) => !turn.undone).map(({ prompt }) => prompt)).toEqual(ends.at(-1).branch);
  });
  await fc.assert(property, { numRuns: 25 });
});
