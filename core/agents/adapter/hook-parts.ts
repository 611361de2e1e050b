import type { ConfigDocument } from '../../base/config-files/document.ts';
import type { Path, Table } from '../../base/config-files/syntax.ts';
import { isObject } from '../../base/system/objects.ts';
import type { HookEvent } from '../hooks/protocol.ts';
import { launcherPath } from './launcher.ts';
import { shellWord } from './launcher-scripts.ts';
import { type ConfigFile, configPart } from './parts.ts';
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

/** Also knows the hooks of a Mio in another home, and those written by hand. */
export function isMioHook(handler: unknown): boolean {
  if (!isObject(handler)) return false;
  return /(?:^|[\s\\/'"])mio(?:\.cmd|\.cjs)?['"]? hook \w/.test([handler.command, handler.args].flat().join(' '));
}

interface HookLayout {
  /** Whether handlers stand in groups, `{matcher, hooks: [...]}`, or directly in an event's list. */
  grouped: boolean;
  handler(event: HookEvent): Table;
}

function mioHandlers(document: ConfigDocument, event: string, grouped: boolean): Path[] {
  const inList = (path: Path) => document.list(path).map((_, index) => [...path, index]);
  const entries = inList(['hooks', event]);
  const handlers = grouped ? entries.flatMap((group) => inList([...group, 'hooks'])) : entries;
  return handlers.filter((path) => isMioHook(document.get(path)));
}

/** Codex keys trust by position, so Mio's hooks are added last and from then on changed only in place. */
function arrange(document: ConfigDocument, events: readonly HookEvent[], { grouped, handler }: HookLayout): void {
  const present = document.get(['hooks']);
  for (const name of new Set([
    ...events.map((event) => event.name),
    ...Object.keys(isObject(present) ? present : {}),
  ])) {
    const wanted = events.filter((event) => event.name === name);
    const found = mioHandlers(document, name, grouped);
    const entryOf = (path: Path) =>
      grouped && document.list(path.slice(0, -1)).length === 1 ? path.slice(0, -2) : path;
    wanted.forEach((event, index) => {
      const matcher = event.matcher ? { matcher: event.matcher } : {};
      const path = found[index];
      if (path) {
        document.merge(path, handler(event));
        if (!grouped || entryOf(path) !== path) document.merge(entryOf(path), matcher);
      } else {
        document.append(['hooks', name], { ...matcher, ...(grouped ? { hooks: [handler(event)] } : handler(event)) });
      }
    });
    for (const path of found.slice(wanted.length).reverse()) document.remove(entryOf(path));
  }
}

export function hooksPart(file: ConfigFile, events: readonly HookEvent[], layout: HookLayout): Part {
  return configPart(
    'hooks',
    file,
    (document) => arrange(document, events, layout),
    (document) => arrange(document, [], layout),
  );
}

/** Hooks in Claude Code's shape, which most hosts have adopted. `perSecond` is the unit of the host's timeouts. */
export function commandHooksPart(
  site: Site,
  file: ConfigFile,
  events: readonly HookEvent[],
  { windowsShell, perSecond = 1 }: { windowsShell: WindowsShell; perSecond?: number },
): Part {
  return hooksPart(file, events, {
    grouped: true,
    handler: (event) => ({
      type: 'command',
      command: hookCommand(site, event, windowsShell),
      timeout: event.timeoutSeconds * perSecond,
    }),
  });
}
