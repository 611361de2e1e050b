import { existsSync } from 'node:fs';
import { copyFile, mkdtemp, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { privateFolder } from '../../../base/system/home.ts';
import type { Machine } from '../../../base/system/machine.ts';
import { VERSION } from '../../../base/system/version.ts';

const EXECUTABLE = 'mio-keeper.exe';

/** What Electron loads from beside its executable in Node mode. */
const NEEDED = /^(?:ffmpeg\.dll|icudtl\.dat|\w*snapshot\w*\.bin)$/i;

/** The installer ends every process that runs from the install folder, so keepers run from a copy in `MIO_HOME`. */
export async function keeperExecutable(machine: Machine): Promise<string> {
  if (!machine.isElectron) return machine.executable;
  const copies = privateFolder(machine, 'keeper');
  const executable = join(copies, VERSION, EXECUTABLE);
  if (existsSync(executable)) return executable;
  const installed = dirname(machine.executable);
  const draft = await mkdtemp(join(copies, 'new-'));
  try {
    for (const name of await readdir(installed)) {
      if (NEEDED.test(name)) await copyFile(join(installed, name), join(draft, name));
    }
    await copyFile(machine.executable, join(draft, EXECUTABLE));
    await rename(draft, dirname(executable));
  } catch (error) {
    await rm(draft, { recursive: true, force: true });
    // Another process may have made the copy meanwhile.
    if (!existsSync(executable)) throw error;
  }
  for (const older of (await readdir(copies)).filter((name) => name !== VERSION && !name.startsWith('new-'))) {
    // Windows refuses to delete a running executable, which keeps the copies that old jobs still use.
    await rm(join(copies, older, EXECUTABLE), { force: true })
      .then(() => rm(join(copies, older), { recursive: true }))
      .catch(() => {});
  }
  return executable;
}
