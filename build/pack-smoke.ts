import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { messageOf } from '../core/contract/errors.ts';
import { fetchModel } from './fetch-model.ts';

export interface Check {
  name: string;
  passed: boolean;
  problem?: string;
}

/** An installed `mio` with a throw-away home. */
export interface Installed {
  node: string;
  script: string;
  home: string;
  env: Record<string, string>;
}

export function runMio({ node, script, home, env }: Installed, ...words: string[]): ReturnType<typeof JSON.parse> {
  return JSON.parse(
    execFileSync(node, [script, '--json', ...words], { cwd: home, env, encoding: 'utf8', stdio: 'pipe' }),
  );
}

export async function check(name: string, work: () => unknown): Promise<Check> {
  try {
    await work();
    console.error(`  ok    ${name}`);
    return { name, passed: true };
  } catch (error) {
    const problem = `${messageOf(error)}\n${error instanceof Error && 'stdout' in error ? error.stdout : ''}`.trim();
    console.error(`  FAIL  ${name}: ${problem}`);
    return { name, passed: false, problem };
  }
}

function writeTranscript(home: string): void {
  const line = { sessionId: 'smoke', cwd: home, timestamp: new Date().toISOString() };
  const content = [{ type: 'text', text: 'Refunds truncate cents.' }];
  const lines = [
    {
      ...line,
      uuid: 'q',
      type: 'user',
      turnOrigin: 'human',
      message: { role: 'user', content: 'Why do refunds round?' },
    },
    {
      ...line,
      uuid: 'a',
      type: 'assistant',
      message: { id: 'm', role: 'assistant', content, stop_reason: 'end_turn' },
    },
  ];
  const folder = join(home, '.claude', 'projects', 'smoke');
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'smoke.jsonl'), lines.map((entry) => `${JSON.stringify(entry)}\n`).join(''));
}

async function queryOverMcp({ node, script, home, env }: Installed): Promise<string> {
  const client = new Client({ name: 'smoke', version: '1' });
  await client.connect(new StdioClientTransport({ command: node, args: [script, 'mcp'], cwd: home, env }));
  const call = client.callTool({ name: 'memory_query', arguments: { query: 'refunds' } });
  return JSON.stringify(await call.finally(() => client.close()));
}

/** Uses each part of an installed copy once. Leaves its runtime running. */
export async function smokeTest(installed: Installed): Promise<Check[]> {
  const mio = (...words: string[]) => runMio(installed, ...words);
  const pair = (first: string, second: string) => [first, '{"a":1}', second, '{"a":1}'];
  const steps: Record<string, () => unknown> = {
    init: () => assert.ok(mio('init').home),
    status: () => assert.equal(mio('status').serverScriptExists, true),
    observe() {
      writeTranscript(installed.home);
      assert.equal(mio('observe', '--once').files, 1);
    },
    search: () => assert.match(mio('search', 'refunds').results[0].content, /truncate cents/),
    mcp: async () => assert.match(await queryOverMcp(installed), /truncate cents/),
    async model() {
      mio('model', 'install', '--from', await fetchModel());
      mio('remember', 'Customers were charged twice');
      mio('model', 'wait');
      assert.match(mio('search', 'shoppers debited repeatedly').results[0].content, /charged twice/);
    },
    job() {
      const { id } = mio('run', '--background', '--match', 'ready', '--', installed.node, '-p', '"ready"');
      assert.equal(mio('wait', id, '--timeout', '30').events[0].type, 'match');
      assert.equal(mio('logs', id).lines[0].text, 'ready');
    },
    terminal() {
      const { output } = mio('run', '--tty', '--', installed.node, '-p', '"tty " + process.stdout.isTTY');
      assert.match(output, /tty true/);
    },
    dashboard: async () => assert.match(await (await fetch(mio('dashboard').url)).text(), /<script/),
    'evolution status': () => assert.ok(mio('evolution', 'status')),
    'evolution shadow record': () =>
      assert.equal(mio('evolution', 'shadow', 'record', ...pair('--legacy', '--modular')).matched, true),
    'evolution dual-write record': () =>
      assert.equal(
        mio('evolution', 'dual-write', 'record', ...pair('--legacy-result', '--modular-result')).shadow.matched,
        true,
      ),
    'evolution cutover readiness': () => assert.equal(mio('evolution', 'cutover', 'readiness').status, 'hold'),
    'evolution authority plan': () => assert.ok(mio('evolution', 'authority', 'plan').blockers.length > 0),
    'evolution migration plan': () => assert.deepEqual(mio('evolution', 'migration', 'plan').conflicts, []),
    'evolution cutover apply': () => assert.equal(mio('evolution', 'cutover', 'apply', '--dry-run').applied, false),
  };
  const checks: Check[] = [];
  for (const [name, step] of Object.entries(steps)) checks.push(await check(name, step));
  return checks;
}
