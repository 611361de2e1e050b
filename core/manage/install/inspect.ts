import { existsSync } from 'node:fs';
import { type Launch, launcherPath } from '../../agents/adapter/launcher.ts';
import type { Part, PartKind, Site } from '../../agents/adapter/setup.ts';
import { HOSTS } from '../../agents/hosts/registry.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Env } from '../../base/system/machine.ts';
import { MioError } from '../../contract/errors.ts';
import type { HostName } from '../../contract/host-names.ts';
import { distinct, isMessage, type Message, say } from '../../contract/message.ts';
import { lastSeen } from './sightings.ts';
import { sitesOf } from './sites.ts';

/** What a host's files say now. */
export interface Inspection {
  configPath: string;
  homes: string[];
  /** The configured MCP commands. */
  servers: Launch[];
  /** What a repair would put right. */
  faults: Message[];
  /** What only the user can put right. */
  obstacles: Message[];
  cautions: Message[];
  approval: Message | null;
}

/** Rules and approvals are left out: the user is free to delete them. */
const VITAL: Partial<Record<PartKind, Message>> = {
  server: say('MCP entry'),
  hooks: say('hooks'),
  plugin: say('plugin'),
};

function faultOf(site: Site, part: Part): Message[] {
  const name = VITAL[part.kind];
  if (!name) return [];
  const text = site.read(part.file);
  if (part.add(text) === text) return [];
  const values = { file: part.file, name };
  return [
    part.remove(text, '') === text
      ? say("{file} lacks Mio's {name}.", values)
      : say("{file} has an outdated form of Mio's {name}.", values),
  ];
}

/** Never throws for a bad file, which becomes an obstacle. */
export async function inspectHost(mio: Mio, host: HostName, env: Env, project?: string): Promise<Inspection> {
  const setup = await HOSTS[host].loadSetup();
  const sites = sitesOf(mio, host, setup, env);
  const hookSeen = lastSeen(mio.store, host, 'hook') !== null;
  const found: Inspection = {
    configPath: '',
    homes: [],
    servers: [],
    faults: [],
    obstacles: [],
    cautions: [],
    approval: null,
  };
  for (const site of sites) {
    found.homes.push(site.folder);
    try {
      const parts = setup.parts(site);
      found.configPath ||= parts[0]?.file ?? '';
      const server = setup.server(site);
      // The launcher by the path that it has here, which inside a container is another.
      const isLauncher = [launcherPath(site.machine), site.portableCommand].includes(server?.command);
      const command = isLauncher ? launcherPath(mio.machine) : undefined;
      if (server) found.servers.push({ ...server, command: command ?? server.command });
      found.faults.push(...distinct(parts.flatMap((part) => faultOf(site, part))));
      found.obstacles.push(...(setup.obstacles?.(site) ?? []).filter(isMessage));
      found.cautions.push(...(setup.cautions?.(site, project) ?? []).filter(isMessage));
      found.approval ??= setup.approval?.(site, hookSeen) ?? null;
    } catch (error) {
      if (!(error instanceof MioError)) throw error;
      found.configPath ||= setup.parts({ ...site, read: (file) => (existsSync(file) ? '{}' : '') })[0]?.file ?? '';
      found.obstacles.push(error.said);
    }
  }
  return found;
}
