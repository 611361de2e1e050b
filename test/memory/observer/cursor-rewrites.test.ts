import { appendFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';
import { jsonLines, observeOnce, storedTurns } from './samples.ts';

const PATH = '.cursor/projects/p/agent-transcripts/one/one.jsonl';
const says = (role, text) => ({ role, message: { content: [{ type: 'text', text }] } });
const turn = (prompt, stamp) => [
  says('user', `${stamp ? `<timestamp>${stamp}</timestamp>\n` : ''}<user_query>${prompt}</user_query>`),
  says('assistant', 'On it.'),
];
const ended = (status) => ({ type: 'turn_ended', status });

test.each([undefined, 'Friday, May 1, 2026, 3:00 PM (UTC+8)'])(
  'a rewrite doubles no turn and keeps the recorded endings, with the time %s',
  async (stamp) => {
    const box = sandbox();
    const again = turn('Go on', stamp);
    const file = box.write(PATH, jsonLines([...again, ended('aborted'), ...again, ended('error')]));
    await observeOnce(box);
    appendFileSync(file, jsonLines([...again, ended('success')]));
    await observeOnce(box);
    box.write(PATH, jsonLines([...again, ...again, ...again, ...turn('Ship it', stamp), ended('success')]));
    await observeOnce(box);
    expect((await storedTurns(box)).map(({ outcome }) => outcome)).toEqual([
      'aborted',
      'failure',
      'success',
      'success',
    ]);
  },
);

test.each([
  ['Friday, May 1, 2026, 3:00 PM (UTC+8)', '2026-05-01T07:00:00.000Z'],
  ['Friday, May 1, 2026, 12:10 AM (UTC+5:30)', '2026-04-30T18:40:00.000Z'],
  ['Friday, May 1, 2026, 3:00\u202fPM (UTC)', '2026-05-01T15:00:00.000Z'],
])('a turn begins at %s, and runs for as long as its file is written', async (stamp, startedAt) => {
  const box = sandbox();
  box.write(PATH, jsonLines(turn('Go on', stamp)));
  await observeOnce(box);
  expect(await storedTurns(box)).toMatchObject([{ startedAt, outcome: 'unfinished' }]);
});
