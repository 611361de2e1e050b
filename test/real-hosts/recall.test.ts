import { describe, expect, test } from 'vitest';
import { learnFix } from '../supervision/wakes/agents.ts';
import { APPROVAL, installed, until } from './rig/installed.ts';
import { hostSandbox } from './rig/rig.ts';

describe.each([
  ['codex', 'claude-code'],
  ['claude-code', 'codex'],
])('a decision made in %s', (first, second) => {
  test(`reaches the model in ${second} with no tool call`, async () => {
    const box = hostSandbox();
    const [decider, asker] = [await installed(first, box), await installed(second, box)];
    const note = { content: 'Refunds are rounded half to even.', kind: 'decision' };
    const answer = 'We will move the order queue to SQS FIFO, since Redis lost messages on failover.';
    decider.model.script(decider.untilConnected, { mio: 'memory_record', input: note }, { text: answer });
    await decider.prompt('Which broker should the order queue use?', { words: APPROVAL[first] });
    // The end of the last session is told in any case, so the decision must not be that.
    await decider.prompt('Change the colour of the logo');
    const finished = { outcome: 'success' };
    await until(async () => (await box.json(['turns'])).turns).toMatchObject([finished, finished]);

    await asker.prompt('Why did we move the order queue away from Redis?');
    expect(asker.model.requests).toHaveLength(1);
    expect(box.mio.store.all('SELECT DISTINCT headless FROM agent_sessions')).toEqual([{ headless: 1 }]);
    // One was recorded on purpose, and the other only observed.
    expect(asker.model.heard()).toMatch(/<mio-context>[^<]*half to even/);
    expect(asker.model.heard()).toMatch(/<mio-context>[^<]*SQS FIFO/);
  });
});

test('cues given in Codex bring the note to Claude Code, on a prompt with none of its words', async () => {
  const box = hostSandbox();
  const [codex, claude] = [await installed('codex', box), await installed('claude-code', box)];
  const input = { content: 'Mailpit catches everything outgoing.', cues: ['magic link never arrives', 'empty inbox'] };
  codex.model.script(codex.untilConnected, { mio: 'memory_record', input });
  await codex.prompt('Keep that in mind');
  await claude.prompt('Why does the magic link not arrive in my inbox?');
  expect(claude.model.heard()).toMatch(/<mio-context>[^<]*Mailpit catches/);
});

test.each(['copilot', 'qwen'])(
  '%s is told a decision, a rule about its command and a known fix, once each',
  async (build) => {
    const { box, model, prompt } = await installed(build);
    await box.invoke('memory.record', {
      kind: 'decision',
      content: 'Releases are signed with the key in the blue vault.',
    });
    model.script(
      async () => {
        await box.invoke('memory.record', { kind: 'rule', content: 'Run `git status` only with --short.' });
        learnFix(box, "Error: Cannot find module 'left-pad'", 'npm install left-pad');
        return { shell: 'git status' };
      },
      { shell: `echo "Error: Cannot find module 'left-pad'"; exit 1` },
    );
    await prompt('Have a look around');
    for (const told of ['blue vault', 'only with --short', 'npm install left-pad']) {
      expect(model.heard().split(told).length - 1, told).toBe(1);
    }
    expect(box.mio.store.all('SELECT host, headless FROM agent_sessions WHERE hooked')).toEqual([
      { host: build, headless: 1 },
    ]);
  },
);
