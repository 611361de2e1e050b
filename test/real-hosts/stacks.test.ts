import { expect, test } from 'vitest';
import { SERVER } from '../supervision/stacks/support.ts';
import { APPROVAL, installed, until } from './rig/installed.ts';

/** The worker fails once the test creates the file `go` in the home folder. */
const STACK = `processes:
  api: {command: '"${process.execPath}" server.cjs', port: auto}
  worker:
    command: echo connected; until [ -e ~/go ]; do sleep 0.1; done; echo "queue $((6 * 7)) is gone"; exit 3
    after: [api]
    ready: {line: connected}
`;

test.each(['claude-code', 'codex', 'opencode-1', 'opencode-2', 'pi'])(
  '%s brings a stack up, and is woken by its crash',
  async (build) => {
    const agent = await installed(build);
    const { box, model } = agent;
    box.write('shop-api/server.cjs', SERVER);
    box.write('shop-api/mio.yaml', STACK);
    const up = { mio: 'monitor_start', input: { stack: 'all' } };
    const terminal = await agent.interactive(APPROVAL[agent.host]);
    model.script(agent.untilConnected, up, { text: 'The stack is up.' });
    await terminal.submit('Bring the stack up');
    await until(terminal.screen).toContain('The stack is up.');
    const [{ status, jobs }] = (await box.invoke('stacks.list')).stacks;
    expect(status).toBe('running');
    expect(model.heard()).toContain(jobs[0].url);
    await until(async () => (await box.invoke('board.get')).sessions).toMatchObject([{ state: 'idle' }]);

    model.script({ text: 'The worker has lost its queue.' });
    box.write('go', '');
    await until(terminal.screen).toContain('The worker has lost its queue.');
    expect(model.heard()).toMatch(/Job "worker" \(job_\w+\) exited with code 3\./);
    expect(model.heard()).toContain('queue 42 is gone');
  },
);
