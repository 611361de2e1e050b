import { ConfigDocument } from '../../base/config-files/document.ts';
import { type Path, type Table, valueAt } from '../../base/config-files/syntax.ts';
import { isObject } from '../../base/system/objects.ts';
import type { HookEvent } from '../hooks/protocol.ts';
import { launcherPath } from './launcher.ts';
import { shellWord } from './launcher-scripts.ts';
import { BRACED_HOME, type ConfigFile, configPart } from './parts.ts';
import type { Part, Site } from './setup.ts';

/** What runs a host's hook command on Windows. Elsewhere it is a POSIX shell. */
type WindowsShell = 'git-bash' | 'powershell' | 'unknown';

export const hookWords = ({ host }: Site, { args = [] }: HookEvent): string[] => ['hook', host, ...args];

/** A command line that succeeds whatever has become of Mio. Hosts tie trust to this text, so it must never change. */
export function hookCommand(site: Site, event: HookEvent, windowsShell: WindowsShell): string {
  const launcher = launcherPath(site.machine);
  const words = hookWords(site, event).join(' ');
  const failingOpen = (path: string) => `${shellWord(path)} ${words} 2>/dev/null || true`;
  if (site.machine.platform !== 'win32') return failingOpen(launcher);
  if (windowsShell === 'git-bash') return failingOpen(launcher.replaceAll('\\', '/').replace(/\.cmd$/, ''));
  if (windowsShell === 'powershell')
    return `try { & '${launcher.replace(/['‘’]/g, '$&$&')}' ${words} } catch {}; exit 0`;
  // Means the same to cmd.exe, to PowerShell, and to a host that splits it into words itself.
  return `cmd /d /c call "${launcher}" ${words}`;
}

/**
 * The launcher on Windows, as one word that Git Bash and PowerShell both run. PowerShell takes a word that begins with a
 * quote for a string, so only the folders that need it are quoted. Each shell then finds its own kind of script.
 */
export function launcherForEitherShell({ machine }: Site): string {
  const quoted = (name: string) =>
    /^[\p{L}\p{N}_.:-]*$/u.test(name) ? name : /[$`]/.test(name) ? `'${name}'` : `"${name}"`;
  return launcherPath(machine)
    .replace(/\.cmd$/, '')
    .split(/[\\/]/)
    .map(quoted)
    .join('/');
}

/** Also knows the hooks of a Mio in another home, and those written by hand. */
export function isMioHook(handler: unknown): boolean {
  if (!isObject(handler)) return false;
  return /(?:^|[\s\\/'"])mio(?:\.cmd|\.cjs)?['"]? hook \w/.test([handler.command, handler.args].flat().join(' '));
}

interface HookLayout {
  /** Whether handlers stand in groups, `{matcher, hooks: [...]}`, or directly in an event's list. */
  grouped: boolean;
  handler(event: HookEvent): Table;
  /** What stands for the home folder in a command, if no shell runs it. */
  homeVariables?: string[];
}

function mioHandlers(document: ConfigDocument, event: string, grouped: boolean): Path[] {
  const inList = (path: Path) => document.list(path).map((_, index) => [...path, index]);
  const entries = inList(['hooks', event]);
  const handlers = grouped ? entries.flatMap((group) => inList([...group, 'hooks'])) : entries;
  return handlers.filter((path) => isMioHook(document.get(path)));
}

/** The ways to name the launcher in settings that several machines share. */
function portableLaunchers({ machine }: Site, variables = ['~', '$HOME', BRACED_HOME]): string[] {
  const launcher = launcherPath(machine);
  if (!launcher.startsWith(`${machine.home}/`)) return [];
  const rest = launcher.slice(machine.home.length);
  return variables.flatMap((home) =>
    home === '~' ? home + rest : [home + rest, `"${home}${rest}"`, `"${home}"${rest}`],
  );
}

/** Gives `handler` the user's own spelling of the launcher, if one of `models` has one. */
function respelled(site: Site, layout: HookLayout, handler: Table, models: unknown[]): Table {
  const words = models.flatMap((model) => `${valueAt(model, ['command'])}`.split(' '));
  const spelling = portableLaunchers(site, layout.homeVariables).find((launcher) => words.includes(launcher));
  if (!spelling || typeof handler.command !== 'string') return handler;
  return { ...handler, command: handler.command.replaceAll(shellWord(launcherPath(site.machine)), () => spelling) };
}

function eventNames(document: ConfigDocument): string[] {
  const present = document.get(['hooks']);
  return Object.keys(isObject(present) ? present : {});
}

/** Every handler in a file whose hooks stand in groups. */
export function groupedHandlers(document: ConfigDocument): unknown[] {
  return eventNames(document).flatMap((name) =>
    document.list(['hooks', name]).flatMap((_, index) => document.list(['hooks', name, index, 'hooks'])),
  );
}

/** Codex keys trust by position, so Mio's hooks are added last and from then on changed only in place. */
function arrange(site: Site, document: ConfigDocument, events: readonly HookEvent[], layout: HookLayout): void {
  const { grouped } = layout;
  const before = eventNames(document).flatMap((name) =>
    mioHandlers(document, name, grouped).map((path) => document.get(path)),
  );
  for (const name of new Set([...events.map((event) => event.name), ...eventNames(document)])) {
    const wanted = events.filter((event) => event.name === name);
    const found = mioHandlers(document, name, grouped);
    const entryOf = (path: Path) =>
      grouped && document.list(path.slice(0, -1)).length === 1 ? path.slice(0, -2) : path;
    wanted.forEach((event, index) => {
      const matcher = event.matcher ? { matcher: event.matcher } : {};
      const path = found[index];
      const handler = respelled(site, layout, layout.handler(event), path ? [document.get(path)] : before);
      if (path) {
        document.merge(path, handler);
        if (!('args' in handler)) document.remove([...path, 'args']);
        if (!grouped || entryOf(path) !== path) document.merge(entryOf(path), matcher);
      } else {
        document.append(['hooks', name], { ...matcher, ...(grouped ? { hooks: [handler] } : handler) });
      }
    });
    for (const path of found.slice(wanted.length).reverse()) document.remove(entryOf(path));
  }
}

export function hooksPart(site: Site, file: ConfigFile, events: readonly HookEvent[], layout: HookLayout): Part {
  return configPart(
    'hooks',
    file,
    (document) => arrange(site, document, events, layout),
    (document) => arrange(site, document, [], layout),
  );
}

/** A file of hooks needs a version for as long as it has anybody's hooks. */
export function versionPart(file: ConfigFile): Part {
  const add = (document: ConfigDocument) => document.set(['version'], document.get(['version']) ?? 1);
  return {
    ...configPart('hooks', file, add, () => {}),
    remove(text, original) {
      if (original !== '' || text === '') return text;
      const keys = Object.keys(new ConfigDocument(file.path, file.syntax, text).get([]) ?? {});
      return keys.join() === 'version' ? '' : text;
    },
  };
}

/** Hooks in Claude Code's shape, which most hosts have adopted. `perSecond` is the unit of the host's timeouts. */
export function commandHooksPart(
  site: Site,
  file: ConfigFile,
  events: readonly HookEvent[],
  { windowsShell, perSecond = 1 }: { windowsShell: WindowsShell; perSecond?: number },
): Part {
  return hooksPart(site, file, events, {
    grouped: true,
    handler: (event) => ({
      type: 'command',
      command: hookCommand(site, event, windowsShell),
      timeout: event.timeoutSeconds * perSecond,
    }),
  });
}
