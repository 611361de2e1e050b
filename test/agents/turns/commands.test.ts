import { expect, test } from 'vitest';
import { claudeSession, install, sample } from '../../memory/observer/samples.ts';
import { sandbox } from '../../support/sandbox.ts';

async function history() {
  const box = sandbox();
  for (const name of ['subagent.jsonl', 'subagent-child.jsonl']) install(box, sample('codex', name));
  const session = claudeSession(box, { id: 'cart-1' });
  session.write(
    session.turn('Explain the \x1b[2Jcart'),
    session.prompt('Run the tests'),
    session.tool('Bash', { command: 'npm test' }, 'Exit code 1\nboom'),
    session.answer('All good!'),
  );
  const other = claudeSession(box, { id: 'cart-2', time: Date.now() - 5000 });
  other.write(other.turn('Earlier'));
  expect(await box.json(['observe', '--once'])).toMatchObject({ files: 4, outcomes: 5 });
  return box;
}

test("turns lists the current project's, newest first, and filters", async () => {
  const box = await history();
  const prompts = async (...words) => (await box.json(['turns', ...words])).turns.map(({ prompt }) => prompt);
  expect(await prompts()).toEqual(['Run the tests', 'Explain the \x1b[2Jcart', 'Earlier']);
  expect(await prompts('--verification', 'failed')).toEqual(['Run the tests']);
  expect(await prompts('--all', '--host', 'claude', '--limit', '1')).toEqual(['Run the tests']);
  expect(await prompts('--all', '--host', 'codex')).toHaveLength(2);
  const { stdout } = await box.run(['turns', '--all']);
  expect(stdout).toMatch(/claude-code\tsuccess\tfailed\tshop-api\tRun the tests/);
  expect(stdout).not.toContain('\x1b');
  expect((await box.json(['turns', '--outcome', 'great'])).error.code).toBe('usage');
  expect((await box.json(['observe', '--once', '--start'])).error.code).toBe('usage');
});

test("sessions include their sub-agents' turns, and are found by the start of their id", async () => {
  const box = await history();
  expect((await box.json(['sessions'])).sessions).toMatchObject([
    { id: 'cart-1', turns: 2, verification: 'failed' },
    { id: 'cart-2', turns: 1, title: 'Earlier' },
  ]);
  expect(await box.json(['sessions', '01a2ac5f'])).toMatchObject({
    session: { host: 'codex', turns: 2, title: 'Have a subagent survey the project.' },
    turns: [{ agentId: null }, { origin: 'parent-agent' }],
  });
  expect((await box.run(['sessions', 'cart-1'])).stdout).toContain('$ npm test  (exit 1)\nAll good!');
  expect((await box.json(['sessions', 'cart'])).error.code).toBe('ambiguous');
  expect((await box.json(['sessions', 'nope'])).error.code).toBe('not_found');
});
