import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { z } from 'zod';
import type { StartService } from '../../base/operations/service.ts';
import { readTextIfPresent } from '../../base/system/home.ts';
import type { DashboardState } from '../../contract/runtime.ts';
import { answer, type Site } from './http.ts';

const savedAddress = z.object({ port: z.number().int().min(0).max(65_535), token: z.string().min(32) });
type Address = z.output<typeof savedAddress>;

/** The address is saved, so that an open browser tab carries on after the runtime restarts. */
export const startDashboard = ((context) => {
  const { machine, log } = context.mio;
  const addressFile = join(machine.mioHome, 'run', 'dashboard.json');
  let env = machine.env;
  let serving: Promise<{ server: Server; url: string }> | undefined;

  async function serve({ port, token }: Address): Promise<{ server: Server; url: string }> {
    const site: Site = { context, token, caller: () => ({ door: 'dashboard', cwd: null, env }) };
    const server = createServer((request, response) => void answer(site, request, response));
    await once(server.listen(port, '127.0.0.1'), 'listening');
    const bound = (server.address() as AddressInfo).port;
    writeFileSync(addressFile, JSON.stringify({ port: bound, token }), { mode: 0o600 });
    return { server, url: `http://127.0.0.1:${bound}/?token=${token}` };
  }

  const serveAnew = () => serve({ port: 0, token: randomBytes(24).toString('hex') });

  async function state(): Promise<DashboardState> {
    try {
      const url = (await serving)?.url ?? null;
      return { running: url !== null, url };
    } catch (error) {
      serving = undefined;
      throw error;
    }
  }

  async function close(): Promise<void> {
    const closing = serving;
    serving = undefined;
    (await closing)?.server.close().closeAllConnections();
  }

  const saved = readTextIfPresent(addressFile);
  if (saved) {
    // Whoever took the port meanwhile may have seen the old token, so a new port gets a new one.
    serving = Promise.resolve()
      .then(() => serve(savedAddress.parse(JSON.parse(saved))))
      .catch(serveAnew);
    state().catch((error) => log.error('The dashboard did not start', error));
  }

  return {
    handlers: {
      'dashboard.start': (_, { caller }) => {
        // Jobs started from the pages run with the PATH of the terminal that asked for them.
        if (caller.door !== 'mcp') env = caller.env;
        serving ??= serveAnew();
        return state();
      },
      'dashboard.stop': async () => {
        await close();
        rmSync(addressFile, { force: true });
        return state();
      },
      'dashboard.status': state,
    },
    dispose: close,
  };
}) satisfies StartService;
