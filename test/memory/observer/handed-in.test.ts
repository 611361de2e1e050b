import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentOfToolCall } from '../../../core/agents/hosts/identify.ts';
import { sandbox } from '../../support/sandbox.ts';
import { jsonLines, observeOnce, storedTurns } from './samples.ts';

const turn = (prompt, more) => ({ host: 'Aider', session: 1, time: '2026-05-01T09:30:00Z', prompt, ...more });
const handIn = (box, text) => box.write(join(box.mioHome, 'transcripts/aider.jsonl'), text);

test('a turn is stored under its own agent, with its steps, and a later line with its id replaces it', async () => {
  const box = sandbox();
  const steps = [{ edit: 'price.js' }, { command: 'npm test', exitCode: 0 }];
  const first = turn('Fix the total', { id: 'a', answer: 'Fixed.', cwd: box.project, steps, model: null });
  const file = handIn(box, `\ufeff${JSON.stringify(first)}\r\n`);
  expect(await observeOnce(box)).toMatchObject({ turns: 1, warnings: [] });
  appendFileSync(file, jsonLines([{ ...first, answer: 'Fixed for good.' }]));
  await observeOnce(box);
  expect(await storedTurns(box)).toMatchObject([
    {
      host: 'aider',
      sessionId: 'aider:1',
      project: 'shop-api',
      answer: 'Fixed for good.',
      verification: 'passed',
      files: ['price.js'],
    },
  ]);
});

test('bad lines are named by their numbers until they are mended, and the others are read', async () => {
  const box = sandbox();
  const good = jsonLines([turn('One'), turn('Two')]);
  const file = handIn(box, good);
  await observeOnce(box);
  appendFileSync(file, `\n{oops\n${jsonLines([turn(undefined), turn('Six', { time: '1/5/26' }), turn('Seven')])}`);
  const named = /^Line 4 .*valid JSON.* Line 5 .*"prompt" is missing\. Line 6 .*"time" must be a time/;
  expect((await observeOnce(box)).warnings).toMatchObject([{ path: file, message: expect.stringMatching(named) }]);
  expect((await storedTurns(box)).map(({ prompt }) => prompt)).toEqual(['One', 'Two', 'Seven']);
  expect(JSON.stringify(await box.invoke('hosts.doctor'))).toContain('Line 4 was skipped');
  handIn(box, good);
  expect((await observeOnce(box)).warnings).toEqual([]);
});

test('a line in the name of an excluded host is left out', async () => {
  const box = sandbox();
  await box.invoke('settings.update', { excludedHosts: ['codex'] });
  handIn(box, jsonLines([turn('One', { host: 'Codex' })]));
  await observeOnce(box);
  expect(await storedTurns(box)).toEqual([]);
});

test.each([
  [{}, 'Zed Editor', 'zed-editor'],
  [{ MIO_HOST: 'amp' }, 'mcp-client', 'amp'],
  [{}, '<>', undefined],
])('an unknown client is named: %o %s', (env, client, host) => {
  expect(agentOfToolCall(env, client, {}).host).toBe(host);
});

test('the entry to paste names the launcher, and its rules promise no saved turns', async () => {
  const box = sandbox();
  const { entry, rules } = await box.json(['install', '--print']);
  expect(entry).toMatchObject({ command: join(box.mioHome, 'bin/mio'), args: ['mcp'] });
  expect(rules).toContain('memory_query');
  expect(rules).not.toContain('Turns are saved');
});
