// What the storm's home runs. Each workload works until the storm is over, and returns its check.
import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '../../faults/support.ts';
import { isAlive } from '../../support/sandbox.ts';
import { mortalCommands } from './mortal.ts';

const linesOf = (path) => readFileSync(path, 'utf8').split('\n').filter(Boolean);

const STACK = `processes:
  db:
    command: echo $$ >> db.pids; echo up; exec sleep 3600
    ready: { line: up }
  api:
    command: echo $$ >> api.pids; echo up; exec sleep 3600
    after: [db]
    ready: { line: up }
`;

export async function stacks(box, storm) {
  box.write('shop-api/mio.yaml', STACK);
  const pidFiles = ['db', 'api'].map((name) => box.write(`shop-api/${name}.pids`, ''));
  const running = () => pidFiles.map((path) => linesOf(path).slice(-10).map(Number).filter(isAlive).length);
  const { insist } = mortalCommands(box, storm, 'stack');
  let rounds = 0;
  for (; !storm.isOver; rounds++) {
    await insist(['up']);
    assert.deepEqual(running(), [1, 1], 'After "mio up", not each process runs once.');
    await sleep(4000);
    await insist(['down']);
    assert.deepEqual(running(), [0, 0], 'After "mio down", a process is left.');
  }
  return async () => ({ upsAndDowns: rounds });
}

/** One job with a terminal lives through the whole storm, and is typed into. */
export async function terminals(box, storm) {
  const typed = box.write('shop-api/typed', '');
  const { attempt, insist } = mortalCommands(box, storm, 'send');
  const { id } = await insist(['run', '--background', '--tty', '--name', 'typist', '--shell', 'cat >> typed']);
  const acknowledged = [];
  for (let n = 0; !storm.isOver; n++) {
    if (await attempt(['send', id, `line ${n}`])) acknowledged.push(`line ${n}`);
    await sleep(2000);
  }
  return async () => {
    await insist(['send', id, 'last']);
    await until('the last line', () => readFileSync(typed, 'utf8').includes('last'));
    // A send that was cut short may have typed its text without the Enter.
    const lines = readFileSync(typed, 'utf8').match(/line \d+/g) ?? [];
    assert.equal(new Set(lines).size, lines.length, 'A line was typed twice.');
    assert.deepEqual(
      lines.filter((line) => acknowledged.includes(line)),
      acknowledged,
      'A typed line was lost.',
    );
    return { typedLines: acknowledged.length };
  };
}
