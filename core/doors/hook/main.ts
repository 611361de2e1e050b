// `mio hook HOST`. Whatever goes wrong, it exits 0 and the host carries on.

import { BARE_RUN_VARIABLE } from '../../agents/adapter/bare-run.ts';
import { parsePayload } from '../../agents/hooks/payload.ts';
import type { HookProtocol, Payload } from '../../agents/hooks/protocol.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { readSettings } from '../../base/settings/settings.ts';
import { replaceOlderRuntime } from '../../base/socket/succession.ts';
import { type Mio, openMio } from '../../base/store/mio.ts';
import { decoderFor } from '../../base/system/decode.ts';
import { currentMachine } from '../../base/system/machine.ts';
import { HOST_NAMES, type HostName, toHostName } from '../../contract/host-names.ts';
import { matchOldProjects } from '../../manage/legacy/project-names.ts';
import { meaningOfPrompt, respond } from './respond.ts';

const MAX_INPUT_BYTES = 64 << 20;

/** Claude Code starts a turn when a background hook exits with this code. */
const EXIT_WAKE = 2;

const machine = currentMachine(__dirname);
const limitMs = Number(machine.env.MIO_HOOK_TIMEOUT_MS) || 1000;
// Not `performance`, whose first use loads a module for 3 ms.
const deadline = process.uptime() + limitMs / 1000;

/** Some hosts never close stdin, so a whole object is enough. */
function readPayload(): Promise<Payload> {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let text = '';
  let size = 0;
  return new Promise((resolve) => {
    const timer = setTimeout(() => finish({}), limitMs);
    function finish(payload: Payload): void {
      clearTimeout(timer);
      resolve(payload);
    }
    process.stdin
      .on('data', (chunk: Buffer) => {
        size += chunk.length;
        if (size > MAX_INPUT_BYTES) return;
        decoder ??= decoderFor(chunk);
        const piece = decoder.decode(chunk, { stream: true });
        text += piece;
        const payload = piece.trimEnd().endsWith('}') ? parsePayload(text) : {};
        if (Object.keys(payload).length > 0) finish(payload);
      })
      .on('end', () => finish({}))
      .on('error', () => finish({}));
  });
}

const write = (stream: NodeJS.WriteStream, text: string) => new Promise((done) => stream.write(text, done));

/** A PowerShell between Mio and the host would recode anything else in the console's code page. */
const asciiJson = (value: object) =>
  JSON.stringify(value).replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

async function waitForWakes(mio: Mio, host: HostName, protocol: HookProtocol): Promise<number> {
  const { streamWakes, waitAsHook } = await import('./waiter.ts');
  if (protocol.events.length === 0) {
    if (!readSettings(mio.store).paused) await streamWakes(mio, host);
    return 0;
  }
  const call = protocol.read(await readPayload(), machine.env);
  if (!call || call.subagent || !protocol.waiting) return 0;
  const text = await waitAsHook(mio, host, protocol.waiting, call.sessionId);
  if (!text) return 0;
  await write(process.stderr, text);
  return EXIT_WAKE;
}

async function main(mio: Mio, host: HostName, waits: boolean): Promise<number> {
  if (machine.env[BARE_RUN_VARIABLE]) return 0;
  const hook = await HOSTS[host].loadHook();
  if (waits) return waitForWakes(mio, host, hook);
  const payload = await readPayload();
  const run = { host, protocol: hook, payload, deadline, prepareStore: matchOldProjects };
  // A store that cannot be read is left to `respond`.
  const answer = respond(mio, { ...run, vector: await meaningOfPrompt(mio, run).catch(() => undefined) });
  if (answer) await write(process.stdout, `${asciiJson(answer)}\n`);
  return 0;
}

const words = process.argv.slice(3);
const host = toHostName(words.find((word) => !word.startsWith('-')));
const waits = words.includes('--wait');
process.stdout.on('error', () => process.exit(0));
if (host) {
  const busyTimeoutMs = waits ? undefined : Math.ceil(limitMs / 3);
  const mio = openMio(machine, 'hook', { busyTimeoutMs, onUpgraded: replaceOlderRuntime });
  main(mio, host, waits)
    .catch((error) => mio.log.error(`The ${host} hook failed`, error))
    .then((code) => process.exit(code ?? 0));
} else {
  // Not the usual 2 for wrong usage: to a host that means "block this prompt".
  process.stderr.write(`mio hook: name one of ${HOST_NAMES.join(', ')}.\n`);
}
