import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import spawn from 'cross-spawn';
import { z } from 'zod';
import type { Call } from '../../base/operations/handlers.ts';
import { redactMessage } from '../../base/redaction/message.ts';
import { redact } from '../../base/redaction/redact.ts';
import { connectToRuntime } from '../../base/socket/connection.ts';
import { runtimeState } from '../../base/socket/control.ts';
import { endTreeOn } from '../../base/system/end-tree.ts';
import { privateFolder, readTextIfPresent } from '../../base/system/home.ts';
import { type Machine, programPath } from '../../base/system/machine.ts';
import { compareVersions, VERSION } from '../../base/system/version.ts';
import { MioError, reasonOf } from '../../contract/errors.ts';
import type { Message, Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import type { Upgrade } from '../../contract/package.ts';
import { copyOf } from './copy.ts';
import { npmSpec } from './source.ts';

/** From git, npm installs the build tools and builds. */
const FETCH_TIMEOUT_MS = 30 * 60_000;

async function run({ caller, signal }: Call, cwd: string, command: string, words: string[]): Promise<string> {
  const child = spawn(command, words, { cwd, env: caller.env, stdio: 'pipe', windowsHide: true });
  endTreeOn(signal, child);
  const ended = new Promise<Message | undefined>((resolve) => {
    child
      .once('error', (error) => resolve(reasonOf(error)))
      .once('close', (code) =>
        resolve(
          code === 0 ? undefined : signal.aborted ? say('cancelled or timed out') : say('exit code {code}', { code }),
        ),
      );
  });
  const [output, errors] = await Promise.all(
    [child.stdout, child.stderr].map((stream) => (stream ? text(stream) : '')),
  );
  const problem = await ended;
  if (!problem) return output ?? '';
  const detail = `${errors || output}`.trim().split('\n').slice(0, 8).join('\n');
  throw new MioError(
    'spawn_failed',
    redactMessage(
      say('"{command}" failed ({problem}).\n{detail}', {
        command: `${basename(command)} ${words.join(' ')}`,
        problem,
        detail,
      }),
    ),
  );
}

/** Where npm put this copy: into a project, or globally under a prefix. */
function installPlace(machine: Machine): { prefix: string; isGlobal: boolean } {
  const copy = copyOf(machine);
  if (copy === 'app')
    throw new MioError(
      'unsupported',
      say('Install the new app over this one. It takes over jobs and hosts at its first start.'),
    );
  if (copy === 'clone')
    throw new MioError('unsupported', say('This is a checkout. Upgrade it with "git pull", then "npm start".'));
  const holder = join(machine.programs, '..', '..', '..', '..');
  if (existsSync(join(holder, 'package.json'))) return { prefix: holder, isGlobal: false };
  return { prefix: machine.platform === 'win32' ? holder : dirname(holder), isGlobal: true };
}

/** Packs the source first, so that nothing is replaced by another package or an older Mio. */
async function packAndCheck(call: Call, spec: string, folder: string): Promise<{ tarball: string; version: string }> {
  const output = await run(call, folder, 'npm', ['pack', '--json', '--loglevel=error', spec]);
  const packed = z.object({ name: z.string(), version: z.string() });
  const { name, version } = packed.parse(Object.values(JSON.parse(output))[0]);
  if (name !== 'mio')
    throw new MioError(
      'invalid_input',
      say('{spec} holds the package "{name}", not Mio.', { spec: redact(spec), name }),
    );
  if (compareVersions(version, VERSION) < 0) {
    throw new MioError(
      'conflict',
      say('{spec} holds Mio {version}, which is older than {current} and may not open your data.', {
        spec: redact(spec),
        version,
        current: VERSION,
      }),
    );
  }
  return { tarball: join(folder, readdirSync(folder)[0] ?? ''), version };
}

export async function upgrade(given: string | undefined, call: Call): Promise<Unworded<Upgrade>> {
  const { machine } = call.mio;
  const { prefix, isGlobal } = installPlace(machine);
  const sourceFile = join(machine.programs, '..', 'source.txt');
  // npm records the commit that it installed, and an upgrade wants the newest.
  const source = given ?? readTextIfPresent(sourceFile)?.replace(/#[0-9a-f]{40}$/, '');
  if (!source)
    throw new MioError('usage', say('Mio does not know where it was installed from. Name a tarball or a git URL.'));
  const spec = npmSpec(source, call.caller.cwd ?? machine.home);
  const scratch = mkdtempSync(join(privateFolder(machine), 'upgrade-'));
  try {
    call.progress({ message: `Fetching ${redact(spec)}` });
    const patience = AbortSignal.any([call.signal, AbortSignal.timeout(FETCH_TIMEOUT_MS)]);
    const { tarball, version } = await packAndCheck({ ...call, signal: patience }, spec, scratch);
    // Asked now, since a runtime ends by itself when it finds its files gone.
    const { running } = await runtimeState(machine);
    call.progress({ message: `Installing Mio ${version}` });
    // Half an install would leave no Mio at all, so from here on a cancel ends nothing.
    const finishing = { ...call, signal: new AbortController().signal };
    // A project's package.json records what is installed, so it gets the lasting source.
    await run(finishing, prefix, 'npm', [
      'install',
      '--prefix',
      prefix,
      ...(isGlobal ? ['--global', tarball] : [`mio@${spec}`]),
    ]);
    writeFileSync(sourceFile, spec);
    await (await connectToRuntime(machine))?.retire();
    const newMio = (...words: string[]) =>
      run(finishing, machine.mioHome, machine.executable, [programPath(machine, 'mio'), '--json', ...words]);
    const hosts = JSON.parse(await newMio('upgrade', '--rewire'));
    if (running) await newMio('runtime', 'start');
    return { previousVersion: VERSION, version, source: redact(spec), ...hosts };
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
