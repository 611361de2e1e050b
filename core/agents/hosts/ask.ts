// Puts one question to an installed host, headless.
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Readable } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';
import { redact } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { endTreeOn } from '../../base/system/end-tree.ts';
import type { Env } from '../../base/system/machine.ts';
import { oneLine } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import type { HostName } from '../../contract/host-names.ts';
import { say } from '../../contract/message.ts';
import { BARE_RUN_VARIABLE, type BareCommand, bareRunFolder } from '../adapter/bare-run.ts';
import { envToRun, findExecutable } from './executables.ts';
import { ALL_HOSTS, HOSTS } from './registry.ts';

const TIME_LIMIT_MINUTES = 10;
const LONGEST_OUTPUT_MB = 16;
const SHOWN_OF_FAILURE = 400;

/** The installed hosts that can be asked. */
export function askableHosts(mio: Mio, env: Env): HostName[] {
  return ALL_HOSTS.filter(({ name, loadBareRun }) => loadBareRun && findExecutable(mio, name, env)).map(
    ({ name }) => name,
  );
}

/** Aborts `flood`, and keeps no more, once there is too much. */
async function textOf(stream: Readable | null, flood: AbortController): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of stream ?? []) {
    size += chunk.length;
    if (size > LONGEST_OUTPUT_MB * 2 ** 20) flood.abort();
    else chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}

function bareCommand(label: string, executable: string, cwd: string, env: Env, cancelled: AbortSignal): BareCommand {
  return {
    write(path, content) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), content);
    },
    async run(words, options = {}) {
      const late = AbortSignal.timeout(TIME_LIMIT_MINUTES * 60_000);
      const child = spawn(executable, words, { cwd, env: { ...env, ...options.env, PWD: cwd }, windowsHide: true });
      const flood = new AbortController();
      endTreeOn(AbortSignal.any([cancelled, late, flood.signal]), child);
      child.stdin?.on('error', () => {}).end(options.input);
      const [stdout, stderr] = [child.stdout, child.stderr].map((stream) => textOf(stream, flood));
      const [[code], output = '', errors = ''] = await Promise.all([once(child, 'close'), stdout, stderr]);
      cancelled.throwIfAborted();
      if (flood.signal.aborted)
        throw new MioError(
          'limit_exceeded',
          say('{label} printed more than {limit} MB.', { label, limit: LONGEST_OUTPUT_MB }),
        );
      if (late.aborted)
        throw new MioError(
          'timed_out',
          say('{label} gave no answer within {minutes} minutes.', { label, minutes: TIME_LIMIT_MINUTES }),
        );
      if (code === 0) return output;
      const said = [output, errors].map((stream) =>
        oneLine(redact(stripVTControlCharacters(stream))).slice(-SHOWN_OF_FAILURE),
      );
      throw new MioError(
        'spawn_failed',
        say('{label} failed: {said}', { label, said: said.join(' ').trim() || say('exit code {code}', { code }) }),
      );
    },
  };
}

export async function askHost(
  mio: Mio,
  host: HostName,
  prompt: string,
  env: Env,
  signal: AbortSignal,
): Promise<string> {
  const { label, loadBareRun, signs } = HOSTS[host];
  if (!loadBareRun)
    throw new MioError(
      'unsupported',
      say('{label} cannot be run without its tools. Tell it to follow "mio learn next" instead.', { label }),
    );
  const found = findExecutable(mio, host, env);
  if (!found) throw new MioError('not_found', say("{label}'s command is not on the PATH.", { label }));
  const folder = bareRunFolder(mio.machine);
  mkdirSync(folder, { recursive: true });
  // Asked from inside one of its own sessions, it must not take itself for a part of that.
  const inherited = Object.entries(envToRun(found, env)).filter(
    ([name]) => name !== signs.marker && name !== signs.session,
  );
  const own = { ...Object.fromEntries(inherited), [BARE_RUN_VARIABLE]: '1' };
  return (await loadBareRun())(bareCommand(label, found.executable, folder, own, signal), prompt);
}
