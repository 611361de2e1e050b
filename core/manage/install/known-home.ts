import { dirname, sep } from 'node:path';
import { type Launch, launcherHome, launchWithoutShell } from '../../agents/adapter/launcher.ts';
import type { Setup, Site } from '../../agents/adapter/setup.ts';
import { isSameFile } from '../../base/config-files/links.ts';
import { isMountOf } from '../../base/system/mounts.ts';
import { MioError } from '../../contract/errors.ts';

function configuredServer(site: Site, setup: Setup): Launch | undefined {
  try {
    return setup.server(site);
  } catch (error) {
    // Whoever reads the file next reports it.
    if (error instanceof MioError) return undefined;
    throw error;
  }
}

/** The `MIO_HOME` that a host's MCP entry leads to. */
export function configuredHome(site: Site, setup: Setup): string | undefined {
  const server = configuredServer(site, setup);
  if (site.machine.platform === 'win32') return server?.env.MIO_HOME;
  return server?.command.endsWith('/bin/mio') ? dirname(dirname(server.command)) : undefined;
}

/** The MCP entry's command, if it names the launcher through a variable for the home folder. */
function portableCommand(site: Site, setup: Setup): string | undefined {
  const { command } = site.launch;
  const { home } = site.machine;
  const spellings = command.startsWith(home + sep) ? (setup.homeVariables ?? []) : [];
  const configured = configuredServer(site, setup)?.command;
  return spellings.map((variable) => variable + command.slice(home.length)).find((one) => one === configured);
}

/**
 * The site with `MIO_HOME` spelled as its host has it. Reached through a link or inside a container, the same home
 * has another path, and writing that would cost the host's trust, or break it outside the container.
 */
export function asItKnowsMio(site: Site, setup: Setup): Site {
  const own = site.machine.mioHome;
  const configured = configuredHome(site, setup);
  const usual = launcherHome(site.machine);
  const isConfiguredHere = configured && (isSameFile(configured, own) || isMountOf(own, configured));
  const mioHome = isConfiguredHere ? configured : isSameFile(usual, own) ? usual : own;
  const machine = { ...site.machine, mioHome };
  const known = mioHome === own ? site : { ...site, machine, launch: launchWithoutShell(machine) };
  return { ...known, portableCommand: portableCommand(known, setup) };
}
