import { expect, test } from 'vitest';
import { launcherPath } from '../../core/agents/adapter/launcher.ts';
import { learnFix } from '../supervision/wakes/agents.ts';
import { APPROVAL, installed, until } from './rig/installed.ts';
import { hostSandbox } from './rig/rig.ts';

/** Fails once the test creates the file `go` in the home folder. */
const BUILD = {
  name: 'release-build',
  command: 'until [ -e ~/go ]; do sleep 0.1; done; echo "linker $((6 * 7)) broke"; exit 3',
  background: true,
};
const ENDED = /Job "release-build" \(job_\w+\) exited with code 3\./;

const states = async (box) => (await box.invoke('board.get')).sessions.map(({ state }) => state);
const wakes = async (box) => (await box.invoke('wakes.list')).wakes.map(({ reason, status }) => `${reason} ${status}`);

/** The agent starts the build from its own interface, and ends its turn. */
async function leaveBuildRunning(agent) {
  const terminal = await agent.interactive(APPROVAL[agent.host]);
  agent.model.script(agent.untilConnected, { mio: 'monitor_start', input: BUILD }, { text: 'The build is running.' });
  await terminal.submit('Start the release build');
  await until(terminal.screen).toContain('The build is running.');
  await until(() => states(agent.box)).toEqual(['idle']);
  return terminal;
}

test.each(['claude-code', 'codex', 'opencode-1', 'opencode-2', 'pi', 'qwen'])(
  'an idle %s session starts a turn when its job ends',
  async (build) => {
    const agent = await installed(build);
    const { box, model } = agent;
    await box.json(['remember', 'Releases are signed with the key in the blue vault.', '--kind', 'decision']);
    const terminal = await leaveBuildRunning(agent);
    expect(model.heard()).toContain('blue vault');
    expect(model.heard()).toContain('You will be woken');

    learnFix(box, "Error: Cannot find module 'left-pad'", 'npm install left-pad');
    const fromShell = `${launcherPath(box.machine)} run --background -- sleep 600`;
    const failing = `${fromShell}; echo "Error: Cannot find module 'left-pad'"; exit 1`;
    model.script({ shell: failing }, { text: 'The linker needs a look.' });
    box.write('go', '');
    await until(terminal.screen).toContain('The linker needs a look.');
    expect(model.heard()).toMatch(ENDED);
    expect(model.heard()).toContain('linker 42 broke');
    expect(model.heard()).toContain('npm install left-pad');
    const [{ sessionId }] = (await box.invoke('board.get')).sessions;
    expect((await box.json(['ps'])).jobs.map((job) => job.sessionId)).toEqual([sessionId, sessionId]);
    await until(() => wakes(box)).toEqual(['event confirmed']);
    await until(() => states(box)).toEqual(['idle']);

    // A second wake shows that the route is ready again.
    expect(await box.json(['wake', 'test', agent.host])).toMatchObject({ confirmed: true });
    await until(async () =>
      (await box.json(['turns', '--host', agent.host])).turns.map(({ origin }) => origin),
    ).toEqual(['wake', 'wake', 'user']);
  },
);

test('Claude Code can still be woken after /clear, an interrupt and an API error', async () => {
  const agent = await installed('claude-code');
  const { box, model } = agent;
  const terminal = await leaveBuildRunning(agent);
  const liveIds = async () => (await box.invoke('board.get')).sessions.map(({ sessionId }) => sessionId);
  const [cleared] = await liveIds();
  terminal.keys('/clear');
  await until(terminal.screen).toContain('/clear');
  terminal.keys('Enter');
  await until(liveIds).toEqual([expect.not.stringMatching(cleared)]);
  const [current] = await liveIds();

  // The wake's turn never gets its answer, and its waiter is spent.
  model.script(
    { mio: 'monitor_start', input: { command: 'sleep 600', background: true } },
    () => new Promise(() => {}),
  );
  const before = model.requests.length;
  box.write('go', '');
  await until(() => model.requests.length).toBe(before + 2);
  expect((await box.json(['ps'])).jobs.map((job) => job.sessionId)).toEqual([current, current]);
  terminal.keys('Escape');
  await until(() => states(box)).toEqual(['idle']);

  model.script(...Array(20).fill({ error: 'No credit' }));
  await box.json(['goal', 'start', 'Get the release out']);
  await until(async () => (await box.json(['goal', 'list'])).goals).toMatchObject([
    { status: 'paused', reason: expect.stringContaining('provider') },
  ]);
  expect(await box.json(['wake', 'test', 'claude-code'])).toMatchObject({ confirmed: true });
});

test("a Codex sub-agent's jobs belong to its parent's session", async () => {
  const agent = await installed('codex');
  const { box, model } = agent;
  const collaborate = (name, input) => ({ call: { namespace: 'collaboration', name, input } });
  const steps = {
    parent: [collaborate('spawn_agent', { task_name: 'build', message: 'Build it.' }), collaborate('wait_agent', {})],
    child: [
      { shell: `${launcherPath(box.machine)} run --background -- sleep 600` },
      { mio: 'monitor_start', input: BUILD },
    ],
  };
  function next({ body }) {
    const isChild = JSON.parse(body.client_metadata['x-codex-turn-metadata']).thread_source === 'subagent';
    return steps[isChild ? 'child' : 'parent'].shift() ?? { text: 'Done.' };
  }
  model.script(agent.untilConnected, ...Array(10).fill(next));
  await agent.prompt('Have a sub-agent start the release build');
  const [{ session_id: parent }] = box.mio.store.all('SELECT session_id FROM agent_sessions WHERE hooked');
  expect((await box.json(['ps'])).jobs.map((job) => job.sessionId)).toEqual([parent, parent]);
});

test.each(['gemini', 'copilot'])('%s hears of its job at the next prompt, and pursues a goal', async (build) => {
  const agent = await installed(build);
  const { box, model } = agent;
  const terminal = await leaveBuildRunning(agent);
  expect(model.heard()).toContain('next prompt');
  box.write('go', '');
  await until(async () => (await box.invoke('wakes.inbox')).messages).toHaveLength(1);
  await box.json(['goal', 'start', 'Get the release out']);
  const report = { tool: 'goal_update', arguments: { status: 'complete', evidence: 'Shipped' } };
  model.script({ text: 'It failed.' }, { mio: 'more', input: report }, { text: 'The release is out.' });
  await terminal.submit('How is it going');
  expect(model.heard()).toMatch(ENDED);
  await until(terminal.screen).toContain('The release is out.');
  expect(model.heard()).toContain('Get the release out');
  expect((await box.json(['goal', 'list', '--include-ended'])).goals).toMatchObject([{ status: 'complete', turns: 1 }]);
  expect(await wakes(box)).toEqual(['goal confirmed']);
});

test('a job started in Claude Code is reported to Codex after a handoff', async () => {
  const box = hostSandbox();
  const [claude, codex] = [await installed('claude-code', box), await installed('codex', box)];
  const handoff = { mio: 'handoff', input: { to: 'codex', note: 'Publish once the build is through.' } };
  claude.model.script(claude.untilConnected, { mio: 'monitor_start', input: BUILD }, handoff);
  expect(await claude.prompt('Start the release build', { words: APPROVAL['claude-code'] })).toMatchObject({ code: 0 });

  const terminal = await codex.interactive();
  codex.model.script({ text: 'I have taken over.' }, { text: 'The linker needs a look.' });
  await terminal.submit('Carry on');
  expect(codex.model.heard()).toMatch(/Handoff from Claude Code.*Publish once the build is through.*release-build/s);
  await until(() => states(box)).toEqual(['idle']);
  box.write('go', '');
  await until(terminal.screen).toContain('The linker needs a look.');
  expect(codex.model.heard()).toMatch(ENDED);
});
