import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { worded } from '../../../core/contract/message.ts';
import { cleanLeftover, findLeftovers } from '../../../core/manage/legacy/leftovers.ts';
import { isOldObserverCommand } from '../../../core/manage/legacy/old-observer.ts';
import { BLOCK_NOTICE } from '../../../core/memory/write-back/block.ts';
import { isAlive, sandbox } from '../../support/sandbox.ts';
import { copyOldHome } from './old-home.ts';

const block = (name, body = '- 2026/9/12 | success | 完成') =>
  `<!-- ${name}_BEGIN -->\n${body}\n<!-- ${name}_END -->\n`;

async function startWithPidFile(box, script) {
  const path = box.write(script, 'console.log("up"); setInterval(() => {}, 1000);');
  const child = spawn(process.execPath, [path, 'observe'], { env: box.env });
  box.onDispose(() => child.kill('SIGKILL'));
  await once(child.stdout, 'data');
  box.write('.mio-intelligence/observe.pid', `${child.pid}`);
  return child.pid;
}

test('the old observer is found and stopped, but not a process that only has its pid', async () => {
  const box = sandbox();
  const observer = await startWithPidFile(box, 'lib/mio-agent-runtime/bin/mio.js');
  const [found] = await findLeftovers(box.mio, null);
  expect(found).toMatchObject({ kind: 'old-observer', pid: observer });
  await cleanLeftover(box.mio, found);
  await expect.poll(() => isAlive(observer)).toBe(false);

  const bystander = await startWithPidFile(box, 'lib/other/bin/mio.js');
  expect(await findLeftovers(box.mio, null)).toEqual([]);
  await cleanLeftover(box.mio, { ...found, pid: bystander });
  expect(isAlive(bystander)).toBe(true);
});

test.each([
  ['/opt/homebrew/bin/node /Users/a b/lib/node_modules/mio-agent-runtime/bin/mio.js observe\n', true],
  ['"C:\\Program Files\\nodejs\\node.exe" "C:\\Users\\a b\\npm\\mio-agent-runtime\\bin\\mio.js" observe\r\n', true],
  ['node /usr/lib/node_modules/mio-agent-runtime/bin/mio.js mcp', false],
  ['vim /usr/lib/node_modules/mio-agent-runtime/bin/mio.js observe', false],
])('whether %j is the old observer', (commandLine, expected) => {
  expect(isOldObserverCommand(commandLine)).toBe(expected);
});

test.each(['\n', '\r\n'])('old blocks go, and every other byte stays (line end %j)', async (lineEnd) => {
  const box = sandbox();
  const saved = (text) => `\ufeff${text.replaceAll('\n', lineEnd)}`;
  const unclosed = '<!-- MIO_CONTEXT_BEGIN -->\nMine too\n';
  const before = saved(`# 规则\n\n${block('MIO_INTELLIGENCE')}${unclosed}\n${block('MIO_CONTEXT')}`);
  const path = box.write('shop-api/AGENTS.md', before);
  box.write('shop-api/CLAUDE.md', block('MIO_CONTEXT', BLOCK_NOTICE));
  const found = await findLeftovers(box.mio, box.project);
  expect(found).toMatchObject([{ kind: 'old-block', path }]);
  await cleanLeftover(box.mio, found[0]);
  expect(readFileSync(path, 'utf8')).toBe(saved(`# 规则\n${unclosed}`));
  const copies = join(box.mioHome, 'old-blocks');
  expect(readdirSync(copies).map((name) => readFileSync(join(copies, name), 'utf8'))).toEqual([before]);
  expect(await findLeftovers(box.mio, box.project)).toEqual([]);
});

test('a stray store in a repository is found and imported, and its bad lines stay in sight', async () => {
  const box = sandbox();
  const path = copyOldHome(join(box.project, '.mio-intelligence'));
  box.write(join(path, 'ideas.jsonl'), '{oops');
  const [found] = await findLeftovers(box.mio, box.project);
  expect(found).toMatchObject({ kind: 'old-store', path });
  await cleanLeftover(box.mio, found);
  expect(worded(await findLeftovers(box.mio, box.project))).toMatchObject([
    { kind: 'import-problems', message: expect.stringContaining('ideas.jsonl:1') },
  ]);
});

test('doctor reports an old block, and removes it only when asked', async () => {
  const box = sandbox();
  const path = box.write('shop-api/CLAUDE.md', `# Rules\n\n${block('MIO_CONTEXT')}`);
  const { findings } = await box.json(['doctor']);
  expect(findings.filter(({ action }) => action === 'clean-up')).toHaveLength(1);
  expect(readFileSync(path, 'utf8')).toContain('MIO_CONTEXT');
  await box.json(['doctor', '--clean-up']);
  expect(readFileSync(path, 'utf8')).toBe('# Rules\n');
});
