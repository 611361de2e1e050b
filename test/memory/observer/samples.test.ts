import { appendFileSync, rmSync } from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LiveReadings } from '../../../core/memory/observer/live-readings.ts';
import { observe } from '../../../core/memory/observer/pass.ts';
import { sandbox } from '../../support/sandbox.ts';
import { install, observeOnce, SAMPLES, sample, storedTurns } from './samples.ts';

function expectedTurn(host, turn) {
  const { sessionId, prompt, toolCalls, toolErrors, cwd, lastMessage, origin } = turn;
  let { outcome } = turn;
  // The legacy Codex format has a sign of its own for a failure.
  if ((turn.outcomeInFile === false && host !== 'codex') || turn.unterminated) outcome = 'unfinished';
  // Gemini records a hook's follow-up exactly as a typed prompt. Only Mio's own can be told, by its mark.
  const origins = { undefined: 'user', 'after-agent-hook': 'user', 'parent-agent': 'parent-agent' };
  return {
    host,
    prompt,
    outcome,
    toolCalls,
    toolErrors,
    cwd,
    origin: origins[origin] ?? 'wake',
    ...(sessionId && { sessionId }),
    ...(lastMessage && { answer: lastMessage }),
  };
}

/** Lets the last turn of a host that marks no end settle. */
function laterSandbox() {
  const box = sandbox();
  box.clock.offset = 60_000;
  return box;
}

describe.each(SAMPLES)('$host $name', (one) => {
  test('gives its expected turns, once', async () => {
    const box = laterSandbox();
    install(box, one);
    expect(await observeOnce(box)).toMatchObject({ files: 1, warnings: [] });
    const turns = await storedTurns(box);
    // A fork read alone also keeps the turn that it copied.
    const uncopied = one.name === 'forked-2.jsonl' ? turns.slice(1) : turns;
    // OpenCode's sub-agents share their parent's database.
    const own = uncopied.filter(({ agentId }) => one.host !== 'opencode' || !agentId);
    expect(own).toMatchObject(one.turns.map((turn) => expectedTurn(one.host, turn)));
    expect(await observeOnce(box)).toMatchObject({ files: 0, lines: 0, outcomes: 0 });
    expect(await observeOnce(box, { rescan: true })).toMatchObject({ files: 1, turns: 0 });
    expect(await storedTurns(box)).toEqual(turns);
  });
});

describe.each(SAMPLES.filter(({ name }) => !name.endsWith('.sql')))('$host $name', (one) => {
  test('gives the same turns when it arrives in pieces', async () => {
    const box = laterSandbox();
    box.chooseToRead();
    const file = install(box, one);
    const read = async (live) => void (await observe(box.mio, { targets: [{ host: one.host, path: file }], live }));
    // Cursor's turns have only their file's time.
    const comparable = async () =>
      (await storedTurns(box)).map((turn) => (one.host === 'cursor' ? { ...turn, startedAt: 0, endedAt: 0 } : turn));
    await read();
    const whole = await comparable();
    expect(whole).not.toEqual([]);
    const cuts = fc.array(fc.tuple(fc.nat(one.bytes.length), fc.boolean()), {
      minLength: 3,
      maxLength: 25,
      size: 'max',
    });
    const property = fc.asyncProperty(cuts, async (pieces) => {
      const { store } = box.mio;
      store.write([], () => ['turns', 'transcripts'].map((table) => store.run(`DELETE FROM ${table}`)));
      rmSync(file);
      let live = new LiveReadings();
      let written = 0;
      for (const [cut, restarts] of [...pieces.sort(([a], [b]) => a - b), [one.bytes.length, false]]) {
        appendFileSync(file, one.bytes.subarray(written, cut));
        written = cut;
        if (restarts) live = new LiveReadings();
        await read(live);
      }
      expect(await comparable()).toEqual(whole);
    });
    await fc.assert(property, { numRuns: Number(process.env.MIO_TEST_SEEDS ?? 3), endOnFailure: true });
  });
});

test.each([
  ['claude-code', 'success.jsonl', 'src/cart.js', { input: 4800, output: 160 }],
  ['codex', 'success.jsonl', 'src/cart.js', { input: 4800, output: 160 }],
  ['codex', 'legacy-0.130.jsonl', 'src/cart.js', { input: 4800, output: 160 }],
  ['gemini', 'success.jsonl', 'src/cart.js', { input: 4800, output: 160 }],
  ['opencode', 'v1-success.sql', 'price.js', { input: 3600, output: 160 }],
  ['opencode', 'v2-success.sql', 'price.js', { input: 3600, output: 160 }],
  ['pi', 'success.jsonl', 'price.js', { input: 3600, output: 160 }],
  ['copilot', 'success.jsonl', 'price.js', { input: 50, output: 25 }],
  ['qwen', 'success.jsonl', 'price.js', { input: 50, output: 25 }],
  ['vscode', 'success.jsonl', 'price.js', { input: 3600, output: 160 }],
  ['hermes', 'success.sql', 'price.js', { input: 0, output: 0 }],
  ['workbuddy', 'success.jsonl', 'price.js', { input: 0, output: 0 }],
])('%s %s tells the edit, the passing check and the tokens', async (host, name, path, tokens) => {
  const box = laterSandbox();
  install(box, sample(host, name));
  await observeOnce(box);
  const [turn] = await storedTurns(box);
  expect(turn).toMatchObject({ verification: 'passed', files: [path], tokens, project: 'shop-api' });
  expect(turn.steps.slice(-2)).toMatchObject([
    { type: 'edit', path },
    { type: 'command', command: 'node test.js', exitCode: 0 },
  ]);
});

test.each(SAMPLES.filter(({ name }) => name.includes('tool-error')))(
  "$host $name keeps a failed command's own words and exit code",
  async (one) => {
    const box = laterSandbox();
    install(box, one);
    await observeOnce(box);
    const [{ steps }] = await storedTurns(box);
    expect(steps[0].error).toMatch(/^(?:cat|ls): [^\n]*No such file or directory$/);
    expect(steps[0].exitCode).toBe(steps[0].command.startsWith('cat') ? 1 : 2);
  },
);
