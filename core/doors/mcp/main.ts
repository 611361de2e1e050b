import { parseArgs } from 'node:util';
import { z } from 'zod';
import { replaceOlderRuntime } from '../../base/socket/succession.ts';
import { openMio } from '../../base/store/mio.ts';
import { currentMachine } from '../../base/system/machine.ts';
import { noteSidecarStarted } from '../../manage/install/sightings.ts';
import { processExists } from '../../supervision/processes/host-process.ts';
import { keepRuntimeForWakes } from '../../supervision/wakes/revive.ts';
import { openClient } from '../dispatch/client.ts';
import { createMcpServer } from './server.ts';
import { stdioTransport } from './stdio.ts';

const PARENT_CHECK_MS = 2000;

/** How long calls already read may still answer after the host has closed stdin. */
const DRAIN_MS = 1500;

// Compiling a parser for each of the protocol's schemas takes longer than a session's messages take without.
z.config({ jitless: true });

// Not strict: a host's config may hold flags of a later release.
const { values } = parseArgs({ options: { tools: { type: 'string' } }, strict: false });
const mio = openMio(currentMachine(__dirname), 'mcp', { onUpgraded: replaceOlderRuntime });
const client = openClient(mio);
const transport = stdioTransport(process.stdin, process.stdout);
const server = createMcpServer(mio, client.dispatch, transport, values.tools === 'all');

function exit(): never {
  mio.close();
  process.exit(0);
}

process.stdin.once('end', () => setTimeout(exit, DRAIN_MS).unref());
process.stdout.on('error', exit);
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, exit);
// Stdin stays open after the host's death when another of its children holds the pipe.
const host = process.ppid;
// On Windows the parent's id never changes.
setInterval(() => (process.ppid === host && processExists(host)) || exit(), PARENT_CHECK_MS).unref();

keepRuntimeForWakes(mio);

server.oninitialized = () => noteSidecarStarted(mio, server.getClientVersion()?.name);
server.onerror = (error) => mio.log.error('A message from the host could not be handled', error);
void server.connect(transport);
