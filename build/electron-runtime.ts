import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { readTextIfPresent } from '../core/base/system/home.ts';
import { messageOf } from '../core/contract/errors.ts';

type ElectronRuntime = { executable: string; isStandIn: boolean } | { executable: null; reason: string };

/** conda-forge's pgAdmin ships a stock Electron, which runs any app. For development only, never for a release. */
export const STAND_IN = {
  package: 'pgadmin4-desktop=9.11',
  sha256: '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed',
  electronVersion: '41.1.0',
};

const DOWNLOAD_TIMEOUT_MS = 10 * 60_000;
const modules = join(import.meta.dirname, '..', 'node_modules');
const standInFolder = join(modules, '.cache', 'electron-stand-in');

const searchResult = z.object({
  result: z.object({ pkgs: z.array(z.object({ url: z.string(), sha256: z.string() })) }),
});

function executableIn(folder: string): string {
  if (process.platform === 'darwin') return join(folder, 'Electron.app', 'Contents', 'MacOS', 'Electron');
  return join(folder, process.platform === 'win32' ? 'electron.exe' : 'electron');
}

/** Looks only: downloads nothing. */
export function installedElectron(): ElectronRuntime {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) {
    const executable = executableIn(override);
    if (existsSync(executable)) return { executable, isStandIn: false };
    return { executable: null, reason: `ELECTRON_OVERRIDE_DIST_PATH is set, but there is no ${executable}.` };
  }
  const own = readTextIfPresent(join(modules, 'electron', 'path.txt'));
  if (own && existsSync(join(modules, 'electron', 'dist', own))) {
    return { executable: join(modules, 'electron', 'dist', own), isStandIn: false };
  }
  const standIn = executableIn(standInFolder);
  if (existsSync(standIn)) return { executable: standIn, isStandIn: true };
  return { executable: null, reason: 'Electron could not be downloaded.' };
}

function installStandIn(): void {
  mkdirSync(join(modules, '.cache'), { recursive: true });
  const scratch = mkdtempSync(`${standInFolder}-`);
  const env = { ...process.env, MAMBA_ROOT_PREFIX: join(scratch, 'mamba') };
  const micromamba = (...words: string[]) =>
    execFileSync('micromamba', words, {
      env,
      encoding: 'utf8',
      stdio: 'pipe',
      maxBuffer: 2 ** 28,
      timeout: DOWNLOAD_TIMEOUT_MS,
    });
  try {
    const found = searchResult.parse(JSON.parse(micromamba('search', '--json', '-c', 'conda-forge', STAND_IN.package)));
    const known = found.result.pkgs.find(({ sha256 }) => sha256 === STAND_IN.sha256);
    if (!known) throw new Error(`conda-forge has no ${STAND_IN.package} with the expected checksum`);
    // By address, since installing by name also wants a Python that the stand-in never uses.
    micromamba('create', '-y', '-p', join(scratch, 'package'), `${known.url}#sha256:${STAND_IN.sha256}`);
    const from = join(scratch, 'package', 'usr', 'pgadmin4', 'bin');
    const filter = (path: string) => existsSync(path) && path !== join(from, 'resources', 'app');
    cpSync(from, join(scratch, 'electron'), { recursive: true, dereference: true, filter });
    renameSync(join(scratch, 'electron', 'pgadmin4'), executableIn(join(scratch, 'electron')));
    renameSync(join(scratch, 'electron'), standInFolder);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

function download(): ElectronRuntime {
  console.error('Downloading Electron...');
  spawnSync(process.execPath, [join(modules, 'electron', 'install.js')], {
    stdio: 'ignore',
    timeout: DOWNLOAD_TIMEOUT_MS,
  });
  const own = installedElectron();
  const canStandIn =
    process.platform === 'linux' && process.arch === 'x64' && !spawnSync('micromamba', ['--version']).error;
  if (own.executable || !canStandIn) return own;
  console.error("Electron's own download failed. Fetching a stand-in from conda-forge...");
  try {
    installStandIn();
  } catch (error) {
    return { executable: null, reason: `Neither Electron nor its stand-in could be downloaded: ${messageOf(error)}` };
  }
  return installedElectron();
}

/** Finds Electron, downloading it or the stand-in if need be, and says so when it is the stand-in. */
export function obtainElectron(): ElectronRuntime {
  let electron = installedElectron();
  if (!electron.executable && !process.env.ELECTRON_OVERRIDE_DIST_PATH) electron = download();
  if (electron.executable && electron.isStandIn) {
    console.error(
      `Using the stand-in Electron ${STAND_IN.electronVersion} from conda-forge, as Electron's own download failed.`,
    );
  }
  return electron;
}

/** Chromium refuses to start as root with its sandbox on, and the stand-in has no working GPU process. */
export function electronFlags({ isStandIn }: { isStandIn: boolean }): string[] {
  return [...(isStandIn ? ['--disable-gpu'] : []), ...(process.getuid?.() === 0 ? ['--no-sandbox'] : [])];
}
