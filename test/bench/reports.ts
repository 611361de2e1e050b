// Times the reports over 100,000 turns and 50,000 recalls, beside one plain pass over the turns.
import { ensureProject } from '../../core/base/projects/identity.ts';
import { inSandbox, show, timed } from './measure.ts';

const counting = (rows) =>
  `WITH RECURSIVE counted (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counted WHERE n < ${rows})`;

const report = async (name, work) => show(name, (await timed(work)).took);

await inSandbox(async (box) => {
  const { store } = box.mio;
  const fields = { project: ensureProject(box.mio, box.project).id, now: Date.now() };
  const steps = JSON.stringify([{ type: 'command', command: 'npm test', exitCode: 1, error: 'Error: no such table' }]);
  store.write('turns', () => {
    store.run(
      `${counting(100_000)} INSERT INTO turns (id, project_id, host, session_id, origin, title, prompt, answer, outcome,
         verification, tool_calls, tool_errors, steps, files, model, input_tokens, output_tokens, started_at, ended_at, updated_at)
       SELECT 't' || n, @project, iif(n / 10 % 2, 'codex', 'pi'), 's' || (n / 10), 'user', 'Fix', 'Fix the login test ' || n,
         hex(zeroblob(400)), 'success', iif(n % 7, 'unchecked', 'passed'), 5, n % 5 = 0, @steps, '[]', 'model', 900, 90,
         @now - n * 300000, @now - n * 300000 + 60000, @now FROM counted`,
      { ...fields, steps },
    );
    store.run(
      `${counting(50_000)} INSERT INTO recalls (record_id, record_type, project_id, host, session_id, via, created_at)
       SELECT 't' || (n % 2000), 'turn', @project, iif(n / 10 % 2, 'pi', 'codex'), 's' || (n / 10), 'query', @now - n * 300000
       FROM counted`,
      fields,
    );
  });
  await report('Count by host (baseline)', () => store.all('SELECT host, count(*) FROM turns GROUP BY host'));
  await report('experience.list, first', () => box.invoke('experience.list'));
  await box.invoke('traces.subscribe');
  for (const name of [
    'experience.list',
    'insights.stats',
    'insights.errors',
    'agent.report',
    'evolution.suggest',
    'traces.digest',
  ]) {
    await report(name, () => box.invoke(name));
  }
  await report('task.route', () => box.invoke('task.route', { task: 'fix the login test' }));
});
