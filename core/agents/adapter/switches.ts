// Settings by which a user or their organisation switches Mio off in a host.
import type { Path } from '../../base/config-files/syntax.ts';
import { type ConfigFile, peekConfig } from './parts.ts';
import type { Site } from './setup.ts';

export interface Switch {
  path: Path;
  /** What it costs. */
  stops: 'hooks' | 'tools';
  /** What the user can do, where removing the setting is too much. */
  fix?: string;
  /** Given the value at `path`, which is never undefined. */
  isOff(value: unknown): boolean;
}

export const whenSet = (stops: Switch['stops'], path: Path, off: boolean): Switch => ({
  path,
  stops,
  isOff: (value) => value === off,
});

export const whenListed = (stops: Switch['stops'], path: Path, isMio: (item: unknown) => boolean): Switch => ({
  path,
  stops,
  fix: 'Take Mio off that list.',
  isOff: (list) => Array.isArray(list) && list.some(isMio),
});

function findOff(site: Site, files: ConfigFile[], switches: Switch[], advice?: string): string[] {
  return files.flatMap((file) => {
    const document = peekConfig(site, file);
    return switches
      .filter(({ path, isOff }) => document.get(path) !== undefined && isOff(document.get(path)))
      .map(
        ({ path, stops, fix = 'Remove that setting.' }) =>
          `${file.path} switches Mio off with ${path.join('.')}, which blocks its ${stops}. ${advice ?? fix}`,
      );
  });
}

export const offBySetting = (site: Site, files: ConfigFile[], switches: Switch[]): string[] =>
  findOff(site, files, switches);

export const offByPolicy = (site: Site, files: ConfigFile[], switches: Switch[]): string[] =>
  findOff(site, files, switches, "That is your organisation's policy: ask its administrator to allow Mio.");

/** The folder of a host's settings for the whole machine. */
export function systemFolder({ machine }: Site, folders: Record<'darwin' | 'win32' | 'linux', string>): string {
  return machine.platform === 'darwin' || machine.platform === 'win32' ? folders[machine.platform] : folders.linux;
}

export const programData = ({ env }: Site): string => env.ProgramData ?? env.PROGRAMDATA ?? 'C:\\ProgramData';
