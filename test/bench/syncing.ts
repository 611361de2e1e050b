// The first sync of a history each way, a later one, and forgetting, through an encrypted folder and the built CLI.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { addTurn } from '../memory/recall/history.ts';
import { MIO } from '../support/sandbox.ts';
import { measureProcess } from './histories.ts';
import { inSandbox, judge, show } from './measure.ts';
import { addHistory } from './recall-support.ts';

export const TURNS = 20_000;

export function withPair(work) {
  return inSandbox((laptop) =>
    inSandbox(async (server) => {
      const remote = join(laptop.home, 'remote');
      for (const box of [laptop, server]) await box.invoke('sync.init', { remote, passphrase: 'correct horse' });
      return work(laptop, server, remote);
    }),
  );
}

export async function sync(label, box, limit) {
  const { seconds, cpu, rss } = await measureProcess(box, [MIO, 'sync']);
  const labelled = `${label} (CPU ${cpu.toFixed(1)} s, ${Math.round(rss)} MB)`;
  if (limit) judge(labelled, seconds, limit, ' s');
  else show(labelled, `${seconds.toFixed(2)} s`);
  return { seconds, cpu };
}

/** Answers the CPU time of the first sync, both ways together. */
export function measureSync(turns) {
  return withPair(async (laptop, server, remote) => {
    addHistory(laptop, turns, 4);
    const limit = 30 * Math.max(1, turns / TURNS);
    const sent = await sync(`${turns} turns: first send`, laptop, limit);
    const received = await sync(`${turns} turns: first receive`, server, limit);
    show(`${turns} turns: on the remote`, `${execFileSync('du', ['-sh', remote])}`.split('\t')[0]);
    const id = addTurn(laptop, { prompt: 'One more' });
    await laptop.invoke('memory.record', { content: 'And a note' });
    await sync(`${turns} turns: later send`, laptop, 1);
    await sync(`${turns} turns: later receive`, server, 1);
    await laptop.invoke('data.forget', { ids: [id] });
    await sync(`${turns} turns: send a forgetting`, laptop);
    await sync(`${turns} turns: receive it`, server);
    return sent.cpu + received.cpu;
  });
}
