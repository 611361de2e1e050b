// Fills a sandbox through the product itself: transcripts, hooks, notes, and real jobs and watches.
import { join } from 'node:path';
import { CHECKOUT, DEV_SERVER, FAILING_SUITE, NOTES, REFUNDS, ROUNDING, ROUTINE } from './demo-stories.ts';
import { writeSession } from './demo-transcripts.ts';

const DAY_MINUTES = 1440;

function writeHistory(box, folders, days) {
  for (let day = 1; day <= days; day++) {
    const sessions = (day * day * 7 + day) % 11 < 3 ? 0 : 1 + (((day * 5) % 7) % 3);
    for (let n = 0; n < sessions; n++) {
      const first = day * 4 + n * 2;
      writeSession(box, {
        host: (day + n) % 3 === 0 ? 'codex' : 'claude-code',
        cwd: folders[(day + n) % folders.length],
        minutesAgo: day * DAY_MINUTES + n * 90,
        turns: Array.from({ length: 1 + ((day + n) % 4) }, (_, turn) => ROUTINE[(first + turn) % ROUTINE.length]),
      });
    }
  }
}

/** What a host does when it runs Mio's hook. */
function runHook(box, host, sessionId, event, fields = {}) {
  const payload = { session_id: sessionId, cwd: box.project, hook_event_name: event, ...fields };
  return box.run(['hook', host], { input: JSON.stringify(payload), cwd: payload.cwd });
}

async function startWork(box, storefront) {
  box.write(join(box.project, 'server.js'), DEV_SERVER);
  box.write(join(storefront, 'e2e.js'), FAILING_SUITE);
  const deployLog = box.write(join(box.project, 'deploy.log'), 'Building image\nPushing 3 of 5 layers\n');
  const start = (name, command, cwd, more = {}) => box.invoke('jobs.start', { name, command, cwd, ...more }, { cwd });
  const suite = await start('End-to-end tests', 'node e2e.js', storefront);
  const server = await start('API server', 'node server.js', box.project, { match: 'ERROR' });
  const watch = await box.invoke('watches.check', {
    name: 'Staging deploy',
    objective: 'The refunds branch is live on staging.',
    command: 'tail -n 5 deploy.log',
    ok: 'Deployed',
    fail: 'Rolled back',
    intervalSeconds: 30,
    deadline: '45m',
  });
  await box.invoke('wait', { id: suite.id, timeoutSeconds: 30 });
  await box.invoke('wait', { id: server.id, timeoutSeconds: 30 });
  return { suite, server, watch, deployLog };
}

export async function addDemoData(box, { days = 20 } = {}) {
  const storefront = box.repository('storefront');
  box.write('.gemini/settings.json', '{\n  "theme": "GitHub"\n}\n');
  writeHistory(box, [box.project, storefront, box.project], days);
  const sessions = {
    rounding: writeSession(box, { host: 'codex', branch: 'cart-rounding', minutesAgo: 48, turns: ROUNDING }),
    checkout: writeSession(box, { host: 'claude-code', cwd: storefront, minutesAgo: 26, turns: CHECKOUT }),
    refunds: writeSession(box, { host: 'claude-code', branch: 'partial-refunds', minutesAgo: 12, turns: REFUNDS }),
  };
  await box.invoke('settings.update', { onboarded: true });
  await box.invoke('observer.once');
  for (const host of ['claude-code', 'codex']) await box.invoke('hosts.install', { host });
  for (const [place, note] of NOTES.entries()) {
    box.clock.offset = (place - NOTES.length) * 47 * 60_000;
    await box.invoke('memory.record', note, place % 2 ? { host: 'codex' } : {});
  }
  box.clock.offset = 0;
  await Promise.all([
    runHook(box, 'claude-code', sessions.refunds, 'UserPromptSubmit', {
      prompt: 'How long does the provider retry refund webhooks?',
    }),
    runHook(box, 'codex', sessions.rounding, 'Stop'),
    runHook(box, 'claude-code', sessions.checkout, 'Notification', {
      cwd: storefront,
      notification_type: 'permission_prompt',
    }),
  ]);
  return { storefront, sessions, ...(await startWork(box, storefront)) };
}
