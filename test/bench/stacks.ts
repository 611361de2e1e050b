// How much a ten-process stack takes beyond its longest chain of readiness.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { cpuSeconds, inSandbox, judge, median, show, spread } from './measure.ts';

const ROUNDS = 7;
const DELAY_MS = 300;
const AFTER = {
  db: [],
  cache: [],
  queue: [],
  auth: ['db'],
  search: ['db', 'cache'],
  mailer: ['queue'],
  api: ['auth', 'search'],
  worker: ['mailer', 'db'],
  web: ['api'],
  admin: ['api', 'worker'],
};
const BY_LINE = ['queue', 'mailer', 'worker', 'auth'];

/** Notes how long it took from its shell's first moment to readiness, which is the process's time and not Mio's. */
const SERVER = `const [name, began] = process.argv.slice(2);
setTimeout(() => require('net').createServer((socket) => socket.destroy()).listen(process.env.PORT, '127.0.0.1', () => {
  console.log('connected');
  require('fs').writeFileSync(name + '.took', String(Date.now() - began.replace(',', '.') * 1000));
}), ${DELAY_MS});`;

function describe([name, after]) {
  const ready = BY_LINE.includes(name) ? '{line: connected}' : '{port: auto}';
  return `  ${name}: {command: node server.cjs ${name} $EPOCHREALTIME, port: auto, after: [${after}], ready: ${ready}}`;
}

function longestChain(box) {
  const took = (name) => Number(readFileSync(join(box.project, `${name}.took`), 'utf8'));
  const chainTo = (name) => took(name) + Math.max(0, ...AFTER[name].map(chainTo));
  return Math.max(...Object.keys(AFTER).map(chainTo));
}

async function timeCommand(box, words) {
  const began = performance.now();
  const { code, stderr } = await box.run(words);
  if (code !== 0) throw new Error(stderr);
  return performance.now() - began;
}

await inSandbox(async (box) => {
  box.write('shop-api/server.cjs', SERVER);
  box.write('shop-api/mio.yaml', `processes:\n${Object.entries(AFTER).map(describe).join('\n')}\n`);
  const { pid } = await box.json(['runtime', 'start']);
  const rounds = [];
  for (let round = 0; round < ROUNDS; round++) {
    const before = cpuSeconds(pid);
    const up = await timeCommand(box, ['up']);
    const cpu = (cpuSeconds(pid) - before) * 1000;
    const down = await timeCommand(box, ['down']);
    rounds.push({ up, cpu, down, chain: longestChain(box), bare: await timeCommand(box, ['stacks']) });
  }
  const all = (field) => rounds.map((round) => round[field]);
  show('`mio up` of ten processes, four deep', spread(all('up')));
  show('Its longest chain of readiness', spread(all('chain')));
  show('`mio stacks`, which starts nothing', spread(all('bare')));
  judge('`mio up` beyond the chain', median(rounds.map(({ up, chain }) => up - chain)), 300, ' ms');
  show("The runtime's CPU time meanwhile", spread(all('cpu')));
  show('`mio down`', spread(all('down')));
});
