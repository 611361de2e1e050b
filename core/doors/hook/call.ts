// One call of a hook, from the host's bytes to the text that it gets back.
import type { Readable } from 'node:stream';
import { parsePayload } from '../../agents/hooks/payload.ts';
import type { Payload } from '../../agents/hooks/protocol.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import { replaceOlderRuntime } from '../../base/socket/succession.ts';
import { type Mio, openMio } from '../../base/store/mio.ts';
import { decoderFor } from '../../base/system/decode.ts';
import type { Env, Machine } from '../../base/system/machine.ts';
import { matchOldProjects } from '../../manage/legacy/project-names.ts';
import { type HookRun, meaningOfPrompt, respond } from './respond.ts';

const MAX_INPUT_BYTES = 64 << 20;

export const timeLimitMs = (env: Env): number => Number(env.MIO_HOOK_TIMEOUT_MS) || 1000;

/** Not by `performance`, whose first use loads a module for 3 ms. */
export const deadlineAfter = (limitMs: number): number => process.uptime() + limitMs / 1000;

/** Without a limit, it waits for other writers as long as any program does. */
export function openForHooks(machine: Machine, limitMs?: number): Mio {
  return openMio(machine, 'hook', {
    busyTimeoutMs: limitMs && Math.ceil(limitMs / 3),
    onUpgraded: replaceOlderRuntime,
  });
}

/** A host might never close its end, so a whole object is enough. */
export function readPayload(input: Readable, limitMs: number): Promise<Payload> {
  let decoder: ReturnType<typeof decoderFor> | undefined;
  let text = '';
  let size = 0;
  return new Promise((resolve) => {
    // After a stall, timers run before the input that came meanwhile is read.
    const timer = setTimeout(() => setImmediate(finish, {}), limitMs);
    function finish(payload: Payload): void {
      clearTimeout(timer);
      resolve(payload);
    }
    input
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

/** A PowerShell between Mio and the host would recode anything else in the console's code page. */
const asciiJson = (value: object) =>
  JSON.stringify(value).replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** What to print, which may be nothing. */
export async function answerHook(
  mio: Mio,
  call: Pick<HookRun, 'host' | 'payload' | 'deadline' | 'telling' | 'startedBy'>,
): Promise<string> {
  const run = { ...call, protocol: await HOSTS[call.host].loadHook(), prepareStore: matchOldProjects };
  // A store that cannot be read is left to `respond`.
  const answer = respond(mio, { ...run, vector: await meaningOfPrompt(mio, run).catch(() => undefined) });
  return answer === undefined ? '' : `${asciiJson(answer)}\n`;
}
