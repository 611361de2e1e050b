import assert from 'node:assert/strict';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';

/** What a command may answer when the storm has killed what it was talking to, or keeps the database busy. */
const PASSING = /^(?:runtime_unavailable|store_busy):|Start the stack again|Mio's runtime (?:stopped|did not start)/;

/**
 * Runs commands of one kind, and kills half of them while the storm lasts. The moment is late in the time that the last
 * whole run took, since the first part goes to starting Node.
 */
export function mortalCommands(box, storm, victim) {
  let usualMs = 300;
  let lastAnswer = '';

  async function run(words, { input, env, in: home = box } = {}) {
    const began = performance.now();
    const child = home.start(words, { env });
    child.stdin.on('error', () => {}).end(input);
    const isDoomed = !storm.isOver && storm.random() < 0.5;
    const timer = isDoomed && setTimeout(() => child.kill('SIGKILL'), usualMs * (0.4 + 0.6 * storm.random()));
    const [stdout, stderr, [code, signal]] = await Promise.all([
      text(child.stdout),
      text(child.stderr),
      once(child, 'exit'),
    ]);
    clearTimeout(timer);
    if (signal) storm.count(victim);
    else usualMs = performance.now() - began;
    return { stdout, stderr, code, wasKilled: signal !== null };
  }

  /** The result, if the command acknowledged its work. */
  async function attempt(words, options = {}) {
    const { stdout, code, wasKilled } = await run(['--json', ...words], options);
    if (wasKilled) return undefined;
    lastAnswer = stdout;
    const result = JSON.parse(stdout);
    if (code === 0 || (options.alsoFine && result.error?.code === options.alsoFine)) return result;
    assert.match(`${result.error?.code}: ${result.error?.message}`, PASSING, `mio ${words.join(' ')}: ${stdout}`);
    return undefined;
  }

  /** As a user does who sees no answer. */
  async function insist(words, options) {
    for (let tries = 0; tries < 50; tries++) {
      const result = await attempt(words, options);
      if (result) return result;
    }
    throw new Error(`mio ${words.join(' ')} never got through. Its last answer: ${lastAnswer}`);
  }

  return { run, attempt, insist };
}
