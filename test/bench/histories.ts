// Synthetic Claude Code transcripts, and the timing of a whole process that reads them.
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, statfsSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { MIO } from '../support/sandbox.ts';
import { inSandbox, medians, options, show } from './measure.ts';

const GENERATOR = join(import.meta.dirname, 'history/write.ts');

const PLAIN_PARSE = `
  const fs = require('node:fs');
  for (const file of fs.globSync(process.env.HOME + '/.claude/projects/**/*.jsonl'))
    for (const line of fs.readFileSync(file, 'utf8').split('\\n')) if (line) JSON.parse(line);`;
const REPORT_USAGE = import.meta.resolve('./report-usage.mjs');

/** Gives the sandbox a history of this size, which is generated only once. */
export function linkHistory(box, megabytes) {
  const folder = join(options.histories, `history-${megabytes}`);
  const summary = join(folder, 'history.json');
  if (!existsSync(summary)) {
    mkdirSync(folder, { recursive: true });
    const { bavail, bsize } = statfsSync(folder);
    if (bavail * bsize < megabytes * 1.5e6) throw new Error(`${folder} needs ${megabytes * 1.5} MB of free space.`);
    writeFileSync(summary, execFileSync(process.execPath, [GENERATOR, folder, `${megabytes}`], { maxBuffer: 2 ** 26 }));
  }
  symlinkSync(join(folder, '.claude'), join(box.home, '.claude'), 'junction');
  return JSON.parse(readFileSync(summary, 'utf8'));
}

export function measureProcess(box, words) {
  const began = performance.now();
  const { status, stderr } = spawnSync(process.execPath, ['--import', REPORT_USAGE, ...words], {
    env: box.env,
    encoding: 'utf8',
  });
  const seconds = (performance.now() - began) / 1000;
  if (status !== 0) throw new Error(stderr);
  return { seconds, ...JSON.parse(stderr.trim().split('\n').at(-1)) };
}

export const described = ({ seconds, cpu, rss }) =>
  `${seconds.toFixed(2)} s, ${cpu.toFixed(2)} s CPU, ${rss.toFixed(0)} MB RSS`;

/** Medians of the first reading into a new store. The baseline runs before it, so both find the files in memory. */
export async function measureBackfill(megabytes, rounds) {
  const [baselines, reads] = [[], []];
  for (let round = 0; round < rounds; round++) {
    await inSandbox(async (box) => {
      const { turns } = linkHistory(box, megabytes);
      baselines.push(measureProcess(box, ['-e', PLAIN_PARSE]));
      const read = measureProcess(box, [MIO, 'observe', '--once']);
      const { total } = box.mio.store.get('SELECT count(*) AS total FROM turns');
      if (total !== turns) throw new Error(`Stored ${total} of ${turns} turns.`);
      reads.push({ ...read, turns, database: statSync(join(box.mioHome, 'mio.db')).size / 1e6 });
    });
  }
  const [baseline, read] = [medians(baselines), medians(reads)];
  show(`${megabytes} MB: plain read and JSON.parse (baseline)`, described(baseline));
  show(`${megabytes} MB: first observe --once, ${read.turns} turns`, described(read));
  return { baseline, read };
}

export const transcriptOf = (box, n) => join(box.home, '.claude/projects', `project${n % 200}`, `session${n}.jsonl`);

export function turnLines(n, name) {
  const common = { sessionId: `session${n}`, cwd: '/home/dev/project', timestamp: new Date().toISOString() };
  return [
    { ...common, type: 'user', uuid: `session${n}-${name}`, message: { content: `Look into ${name}` } },
    { ...common, type: 'assistant', message: { content: [{ type: 'text', text: 'Done.' }], stop_reason: 'end_turn' } },
  ]
    .map((line) => `${JSON.stringify(line)}\n`)
    .join('');
}

/** Writes 5,000 transcripts in 200 folders, and has them read. */
export async function addManyTranscripts(box) {
  for (let n = 0; n < 5000; n++) box.write(transcriptOf(box, n), turnLines(n, 'first'));
  const { files } = await box.json(['observe', '--once']);
  if (files !== 5000) throw new Error(`Read ${files} of 5000 transcripts.`);
}
