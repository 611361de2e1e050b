// `node test/base/store/write-fixture.ts`, after a build: uses Mio for a moment, and keeps the database as the fixture of
// the newest schema version. `--replace` is for a version that has not been released.
import { existsSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MIGRATIONS } from '../../../core/base/store/migrations/index.ts';
import { hook } from '../../faults/support.ts';
import { claudeSession, observeOnce } from '../../memory/observer/samples.ts';
import { createSandbox } from '../../support/sandbox.ts';
import { fixturePath } from './fixtures.ts';

async function use(box) {
  const asAgent = (operation, input) =>
    box.invoke(operation, input, { door: 'mcp', host: 'claude-code', sessionId: 'session-1' });
  await box.invoke('settings.update', { theme: 'dark' });
  const old = await asAgent('memory.record', { content: 'Prices are stored as floats' });
  const decision = { content: 'Prices are stored in cents', kind: 'decision', tags: ['money'], pinned: true };
  await asAgent('memory.record', { ...decision, paths: ['src/**'], cues: ['jobs get lost'], supersedes: old.id });
  await box.invoke('memory.record', { content: '提交之前先运行测试', scope: 'global' });

  const session = claudeSession(box, { id: 'session-1' });
  session.write(
    session.prompt('Repair the checkout'),
    session.tool('Bash', { command: 'npm test' }, 'Exit code 1\nTypeError: roundTotal is not a function'),
    session.tool('Edit', { file_path: join(box.project, 'src/cart.js') }),
    session.tool('Bash', { command: 'npm test' }),
    session.answer('The total is rounded again.'),
  );
  await observeOnce(box);
  await hook(box, 'SessionStart');

  const job = await asAgent('jobs.start', { command: 'echo broken; exit 3', name: 'build', match: 'broken' });
  const path = box.write('shop-api/deploy.log', 'deployed\n');
  const watch = await asAgent('watches.file', { path, name: 'deploy', ok: 'deployed', fromStart: true });
  await asAgent('wait', { id: watch.id, since: 0 });
  await box.invoke('jobs.wait', { id: job.id });
  await asAgent('loops.start', { prompt: 'Look at the canary', intervalSeconds: 3600 });
  await asAgent('goals.start', { objective: 'Ship the checkout' });
  await asAgent('handoffs.create', { to: 'codex', note: 'Only the refunds are left' });
  await asAgent('traces.ingest', { trace_id: 'trace-1', event_type: 'task_outcome', outcome: 'success' });
  await box.json(['runtime', 'stop']);
}

const target = fixturePath(MIGRATIONS.length);
if (existsSync(target) && !process.argv.includes('--replace')) {
  console.error(`${target} exists. Add a migration, or pass --replace if this version was never released.`);
  process.exit(1);
}
const box = createSandbox();
try {
  await use(box);
  mkdirSync(dirname(target), { recursive: true });
  rmSync(target, { force: true });
  box.mio.store.db.prepare('VACUUM INTO ?').run(target);
  console.log(`Wrote ${target}.`);
} finally {
  await box.dispose();
}
