// How soon a waiting hook wakes its session after a job has ended.
import { inSandbox, show, spread } from './measure.ts';

await inSandbox(async (box) => {
  const delays = [];
  for (const session of ['a', 'b', 'c', 'd', 'e']) {
    const input = JSON.stringify({ session_id: session, cwd: box.project, hook_event_name: 'Stop' });
    await box.run(['hook', 'claude-code'], { input });
    const woken = box.run(['hook', 'claude-code', '--wait'], { input, env: { CLAUDE_CODE_ENTRYPOINT: 'cli' } });
    const job = [process.execPath, '-e', 'setTimeout(() => {}, 1000)'];
    const { id } = await box.json(['run', '--background', '--session', session, '--', ...job]);
    await woken;
    const now = Date.now();
    delays.push(now - Date.parse((await box.json(['ps'])).jobs.find((other) => other.id === id).endedAt));
  }
  show("A job's end to the wake, with 1 s of batching", spread(delays));
});
