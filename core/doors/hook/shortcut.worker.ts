// A thread of its own, so that hooks and the runtime's other work never wait for each other.
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { BARE_RUN_VARIABLE } from '../../agents/adapter/bare-run.ts';
import { HOOK_SHORTCUT } from '../../agents/adapter/launcher-scripts.ts';
import { ALL_HOSTS } from '../../agents/hosts/registry.ts';
import { readTextIfPresent } from '../../base/system/home.ts';
import { currentMachine } from '../../base/system/machine.ts';
import { SOCKET_NAME, shortcutScript } from './shortcut-script.ts';
import { createShortcutServer } from './shortcut-server.ts';
import type { ShortcutData, ShortcutOrder } from './shortcut-service.ts';

const OWN_VARIABLES = ['HOME', 'MIO_HOOK_TIMEOUT_MS', 'MIO_MODEL_DIR', BARE_RUN_VARIABLE];

const { curl, mioHome }: ShortcutData = workerData;
const machine = { ...currentMachine(__dirname), mioHome };
const scriptFile = join(mioHome, 'run', HOOK_SHORTCUT);

/** Never deleted, since a shell ends at a file that has gone between its test and its use. */
function publish(script: string): void {
  try {
    if (readTextIfPresent(scriptFile) === script) return;
    writeFileSync(`${scriptFile}.new`, script, { mode: 0o600 });
    renameSync(`${scriptFile}.new`, scriptFile);
  } catch {
    // Hooks then start their own processes.
  }
}

async function serve(): Promise<void> {
  const protocols = await Promise.all(ALL_HOSTS.map((host) => host.loadHook()));
  const variables = [...new Set([...OWN_VARIABLES, ...protocols.flatMap((protocol) => protocol.variables ?? [])])];
  const shortcut = { curl, secret: randomBytes(16).toString('hex'), variables };
  const script = shortcutScript(shortcut);
  const server = createShortcutServer(machine, shortcut);
  const socket = join(mioHome, 'run', SOCKET_NAME);
  rmSync(socket, { force: true });
  await once(server.listen(socket), 'listening');
  publish(script);
  parentPort?.on('message', (order: ShortcutOrder) => {
    publish(order === 'offer' ? script : '');
    // Calls that were taken are still answered.
    if (order === 'stop') server.close(() => process.exit());
  });
}

void serve();
