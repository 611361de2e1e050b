import { rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { HOST_NAMES } from '../../../core/contract/host-names.ts';
import { worded } from '../../../core/contract/message.ts';
import { hostWarnings } from '../../../core/memory/observer/warnings.ts';
import {
  claudeSession,
  install,
  jsonLines,
  observeOnce,
  SAMPLES,
  sample,
  storedTurns,
} from '../../memory/observer/samples.ts';
import { sandbox } from '../../support/sandbox.ts';

const DECIDING = /"(?:type|role|status|stop_?[rR]eason|finish|outcome|turnOrigin)": ?"([\w-]+)"/g;
const DECIDING_IN = { copilot: /"type":"([\w.]+)"/g, vscode: /"kind": ?"(\w+)"/g };
const IN_COLUMNS = /'(user|assistant|tool|idle)'/g;

function settledSandbox() {
  const box = sandbox();
  box.clock.offset = 60_000;
  return box;
}

async function readAlone(box, one, text) {
  const { store } = box.mio;
  store.write([], () => ['turns', 'transcripts'].map((table) => store.run(`DELETE FROM ${table}`)));
  const file = install(box, one, text);
  await observeOnce(box, { host: one.host });
  const turns = (await storedTurns(box)).map(({ prompt, answer, outcome, toolCalls, toolErrors, steps, cwd }) => {
    return { prompt, answer, outcome, toolCalls, toolErrors, steps, cwd };
  });
  rmSync(file);
  return { turns, warnings: worded(hostWarnings(store, one.host)) };
}

test.each(HOST_NAMES)('%s: renaming any type, role or status changes nothing, or warns', async (host) => {
  const box = settledSandbox();
  const silent = [];
  const tried = new Set();
  const samples = SAMPLES.filter(
    (one) => one.host === host && /success|error|interrupted\.|mcp\.|legacy/.test(one.name),
  );
  for (const one of samples) {
    const text = one.bytes.toString();
    const { turns } = await readAlone(box, one, text);
    const format = /^(?:v\d|legacy)?/.exec(one.name)[0];
    for (const [whole, word] of [...text.matchAll(DECIDING_IN[host] ?? DECIDING), ...text.matchAll(IN_COLUMNS)]) {
      // An error may be of any type, so a new one cannot be told from a renamed one.
      if (tried.has(format + whole) || whole === '"type":"aborted"') continue;
      tried.add(format + whole);
      const renamed = await readAlone(
        box,
        one,
        text.replaceAll(whole, whole.replace(new RegExp(`${word}(?=.$)`), 'new')),
      );
      if (renamed.warnings.length === 0 && JSON.stringify(renamed.turns) !== JSON.stringify(turns)) {
        silent.push(`${one.name} ${whole}`);
      }
    }
  }
  expect(tried.size).toBeGreaterThan(2);
  expect(silent).toEqual([]);
});

test('new bookkeeping raises no warning, and an answer cut off by the token limit is no success', async () => {
  const box = settledSandbox();
  const session = claudeSession(box, { time: Date.now() - 60_000 });
  const [prompt, answer] = session.turn('Explain the checkout');
  answer.message.stop_reason = 'max_tokens';
  answer.message.content.push({ type: 'citation', source: 1 });
  session.write(prompt, { type: 'weather', uuid: 'a' }, answer);
  expect((await observeOnce(box)).warnings).toEqual([]);
  expect(await storedTurns(box)).toMatchObject([{ outcome: 'unfinished' }]);
});

test.each([
  ['I will run the migration now.', 'unfinished'],
  ["Okay, I'll read src/cart.js.", 'unfinished'],
  ['Running the tests is done by npm test.', 'success'],
  ['Let me know if you need more.', 'success'],
  ['I will need the database name. Which is it?', 'success'],
])('in Gemini 0.38, which hides an open call, %j last is %s', async (words, outcome) => {
  const one = sample('gemini', 'legacy-0.38.json');
  const { turns } = await readAlone(
    settledSandbox(),
    one,
    one.bytes.toString().replace('Starting the migration.', words),
  );
  expect(turns.at(-1).outcome).toBe(outcome);
});

test("Gemini's filler for an interrupted answer takes back the success", async () => {
  const one = sample('gemini', 'success.jsonl');
  const content = [{ text: '[The previous response was interrupted before it completed.]' }];
  const filler = { id: 'filler', timestamp: '2026-12-25T09:00:00Z', type: 'gemini', content };
  const { turns } = await readAlone(settledSandbox(), one, one.bytes + jsonLines([filler]));
  expect(turns).toMatchObject([{ outcome: 'unfinished' }]);
});

test('a warning shows in the list of hosts, installed or not', async () => {
  const box = sandbox();
  const one = sample('pi', 'success.jsonl');
  install(box, one, one.bytes.toString().replaceAll('"toolCall"', '"call"'));
  expect((await observeOnce(box)).warnings).toMatchObject([{ message: expect.stringContaining('block "call"') }]);
  expect((await box.run(['agents'])).stdout).toContain('pi\tavailable\t(1 transcript warning');
});

test("WorkBuddy's failed command still counts when its shell tool is renamed", async () => {
  const one = sample('workbuddy', 'tool-error.jsonl');
  const { turns } = await readAlone(settledSandbox(), one, one.bytes.toString().replaceAll('"Bash"', '"Run"'));
  expect(turns).toMatchObject([{ toolErrors: 1 }]);
});

test.each([
  ['claude-code', 'success.jsonl', 'Bash'],
  ['claude-code', 'tool-error.jsonl', 'Bash'],
  ['claude-code', 'success.jsonl', 'Edit'],
  ['gemini', 'success.jsonl', 'run_shell_command'],
  ['gemini', 'success.jsonl', 'replace'],
  ['opencode', 'v1-success.sql', 'bash'],
  ['opencode', 'v1-success.sql', 'edit'],
  ['opencode', 'v2-success.sql', 'shell'],
  ['opencode', 'v2-success.sql', 'edit'],
  ['pi', 'tool-error.jsonl', 'bash'],
  ['pi', 'success.jsonl', 'edit'],
  ['hermes', 'success.sql', 'terminal'],
  ['hermes', 'success.sql', 'patch'],
  ['workbuddy', 'success.jsonl', 'Bash'],
  ['workbuddy', 'success.jsonl', 'Edit'],
  ['cursor', 'success.jsonl', 'Shell'],
  ['cursor', 'success.jsonl', 'StrReplace'],
])('%s %s: renaming the tool %s warns', async (host, name, tool) => {
  const one = sample(host, name);
  const renamed = one.bytes.toString().replace(new RegExp(`(?<="(?:name|tool)": ?")${tool}(?=")`, 'g'), 'work');
  const { warnings } = await readAlone(settledSandbox(), one, renamed);
  expect(warnings).toMatchObject([{ message: expect.stringContaining('tool "work"') }]);
});

test("an MCP tool that words its failure as a shell does is no change of the host's format", async () => {
  const box = settledSandbox();
  const session = claudeSession(box);
  session.write(session.prompt('Deploy'), session.tool('mcp__ssh__run', { command: 'make' }, 'Exit code 2\nno rule'));
  expect((await observeOnce(box)).warnings).toEqual([]);
});
