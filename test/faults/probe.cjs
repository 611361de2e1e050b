// Preloaded into a process under test. At SIGUSR2 it moves the clock on, fires the long timers that are then due,
// and writes down what the process holds.
const { readdirSync, readFileSync, renameSync, writeFileSync } = require('node:fs');
const { join } = require('node:path');
const { getHeapSpaceStatistics } = require('node:v8');

/** Shorter timers run in real time. */
const LONG_TIMER_MS = 20_000;

const folder = process.env.MIO_TEST_PROBE;
const timers = new Set();
let offset = 0;

delete process.env.NODE_OPTIONS;
const realNow = Date.now;
const realUptime = performance.now.bind(performance);
Date.now = () => realNow() + offset;
performance.now = () => realUptime() + offset;

for (const name of ['setTimeout', 'setInterval']) {
  const real = globalThis[name];
  globalThis[name] = (run, delay, ...rest) => {
    const timer = real(run, delay, ...rest);
    const repeats = name === 'setInterval';
    if (repeats || delay >= LONG_TIMER_MS)
      timers.add({ timer, run: () => run(...rest), delay, repeats, due: Date.now() + delay });
    return timer;
  };
}

function fireDueTimers() {
  for (const entry of [...timers]) {
    if (entry.timer._destroyed) timers.delete(entry);
    else if (entry.delay >= LONG_TIMER_MS && entry.due <= Date.now()) {
      entry.due = Date.now() + entry.delay;
      if (!entry.repeats) clearTimeout(entry.timer);
      entry.run();
    }
  }
}

function holdings() {
  for (const entry of timers) if (entry.timer._destroyed) timers.delete(entry);
  globalThis.gc();
  const { heapUsed, external, rss } = process.memoryUsage();
  // V8 keeps machine code in its code spaces, and bytecode in its trusted ones.
  const codeBytes = getHeapSpaceStatistics()
    .filter(({ space_name }) => /code|trusted/.test(space_name))
    .reduce((sum, { space_used_size }) => sum + space_used_size, 0);
  const descriptors = readdirSync('/proc/self/fd');
  const watchesOn = (descriptor) => {
    try {
      return readFileSync(`/proc/self/fdinfo/${descriptor}`, 'utf8').split('inotify wd').length - 1;
    } catch {
      return 0;
    }
  };
  return {
    heapMb: (heapUsed + external) / 2 ** 20,
    dataMb: (heapUsed + external - codeBytes) / 2 ** 20,
    rssMb: rss / 2 ** 20,
    descriptors: descriptors.length,
    fileWatches: descriptors.reduce((sum, descriptor) => sum + watchesOn(descriptor), 0),
    // Short timeouts come and go by the dozen.
    handles: process.getActiveResourcesInfo().filter((type) => !/^(Timeout|Immediate|\w+Req\w*)$/.test(type)).length,
    timers: timers.size,
  };
}

process.on('SIGUSR2', () => {
  const sample = holdings();
  offset = Number(readFileSync(join(folder, 'offset'), 'utf8'));
  fireDueTimers();
  writeFileSync(join(folder, `${process.pid}.new`), JSON.stringify(sample));
  renameSync(join(folder, `${process.pid}.new`), join(folder, `${process.pid}-${offset}`));
});
