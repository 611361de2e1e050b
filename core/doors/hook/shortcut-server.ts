// Answers the calls that the launcher hands over. A call that is declined starts its own process, with its input unread.
import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import { finished } from 'node:stream/promises';
import { BARE_RUN_VARIABLE } from '../../agents/adapter/bare-run.ts';
import { sameSecret } from '../../base/socket/address.ts';
import { currentBuild } from '../../base/socket/launch.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Env, Machine } from '../../base/system/machine.ts';
import { namespacesOf, procLink, readProc } from '../../base/system/namespaces.ts';
import { type HostName, toHostName } from '../../contract/host-names.ts';
import { newTelling } from '../../supervision/events/telling.ts';
import { answerHook, deadlineAfter, openForHooks, readPayload, timeLimitMs } from './call.ts';
import { closesInput, noteInput } from './closed-input.ts';
import type { Shortcut } from './shortcut-script.ts';

/** A call takes this share of its time when the database is busy. Processes of their own then wait side by side. */
const SLOW_SHARE = 0.3;
const REST_MS = 1000;

/** A call that was taken reaches no other process, so its input is awaited for as long as curl stays. */
const CURL_GRACE_MS = 2000;

/** Node reads a header as Latin-1. */
function header({ headers }: IncomingMessage, name: string): string | undefined {
  const value = headers[name.toLowerCase()];
  return typeof value === 'string' ? Buffer.from(value, 'latin1').toString() : undefined;
}

/** In a container, the same numbers and paths mean other processes and folders. */
function isLauncherHere({ platform }: Machine, pid: number): boolean {
  if (platform !== 'linux') return pid > 0;
  const isBeside = namespacesOf(pid) === namespacesOf('self') && procLink(`${pid}/ns/mnt`) === procLink('self/ns/mnt');
  return isBeside && readProc(`${pid}/cmdline`).includes('mio\0hook\0');
}

function endsWithin(request: IncomingMessage, limitMs: number): Promise<boolean> {
  return finished(request, { signal: AbortSignal.timeout(limitMs) }).then(
    () => true,
    () => false,
  );
}

export function createShortcutServer(machine: Machine, { secret, variables }: Shortcut): Server {
  const { builtAt } = currentBuild(machine);
  const byTimeLimit = new Map<number, Mio>();
  let restsUntil = 0;

  function mioFor(env: Env): Mio {
    const limitMs = timeLimitMs(env);
    const mio = byTimeLimit.get(limitMs) ?? openForHooks(machine, limitMs);
    byTimeLimit.set(limitMs, mio);
    mio.followReplacement();
    return Object.create(mio, { machine: { value: { ...machine, env, home: env.HOME ?? machine.home } } });
  }

  async function answer(mio: Mio, host: HostName, startedBy: number, response: ServerResponse): Promise<void> {
    const { req: request } = response;
    const limitMs = timeLimitMs(mio.machine.env);
    const [began, deadline] = [performance.now(), deadlineAfter(limitMs)];
    const patienceMs = limitMs + CURL_GRACE_MS;
    const [payload, hasEnded] = await Promise.all([readPayload(request, patienceMs), endsWithin(request, patienceMs)]);
    if (!hasEnded && Object.keys(payload).length > 0) noteInput(machine, host, false);
    // With no time left, the call is recorded later and nothing counts as delivered.
    const call = { host, payload, startedBy, deadline: hasEnded ? deadline : 0, telling: newTelling(startedBy) };
    // In one piece and with its length, the answer is whole once it is written, whatever then becomes of the runtime.
    response.end(await answerHook(mio, call));
    if (performance.now() - began > limitMs * SLOW_SHARE) restsUntil = performance.now() + REST_MS;
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const env = Object.fromEntries(variables.map((name) => [name, header(request, name)]));
    const host = toHostName(header(request, 'Mio-Host'));
    const pid = Number(header(request, 'Mio-Pid'));
    const isReady = performance.now() >= restsUntil && currentBuild(machine).builtAt === builtAt;
    const isOurs = sameSecret(request.url ?? '', `/${secret}`) && isLauncherHere(machine, pid);
    response.setHeader('Connection', 'close');
    if (!isReady || !isOurs || !host || !closesInput(machine, host) || env[BARE_RUN_VARIABLE]) {
      response.writeHead(503).end();
      return;
    }
    response.writeContinue();
    const mio = mioFor(env);
    await answer(mio, host, pid, response).catch((error) => mio.log.error(`The ${host} hook failed`, error));
    response.end();
  }

  return createServer((_, response) => response.writeHead(417).end())
    .on('checkContinue', serve)
    .on('close', () => {
      for (const mio of byTimeLimit.values()) mio.close();
    });
}
