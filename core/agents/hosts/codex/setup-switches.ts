import { join } from 'node:path';
import { valueAt } from '../../../base/config-files/syntax.ts';
import { toml } from '../../../base/config-files/toml.ts';
import { isObject } from '../../../base/system/objects.ts';
import type { Message } from '../../../contract/message.ts';
import { isMioHook } from '../../adapter/hook-parts.ts';
import { type ConfigFile, peekConfig, SERVER } from '../../adapter/parts.ts';
import type { Site } from '../../adapter/setup.ts';
import {
  offByDevice,
  offByPolicy,
  offBySetting,
  programData,
  type Switch,
  systemFolder,
  whenSet,
} from '../../adapter/switches.ts';
import { hook } from './hook.ts';

const tomlFile = (...parts: string[]): ConfigFile => ({ path: join(...parts), syntax: toml });

const SETTINGS: Switch[] = [
  whenSet('hooks', ['features', 'hooks'], false),
  whenSet('hooks', ['features', 'codex_hooks'], false),
  whenSet('tools', ['mcp_servers', SERVER, 'enabled'], false),
  { stops: 'tools', path: ['mcp_servers', SERVER, 'enabled_tools'], isOff: (list) => `${list}` === '' },
];

const REQUIREMENTS: Switch[] = [
  ...SETTINGS,
  whenSet('hooks', ['allow_managed_hooks_only'], true),
  { stops: 'tools', path: ['mcp_servers'], isOff: (allowed) => isObject(allowed) && !valueAt(allowed, [SERVER]) },
];

/** Codex's /hooks switches single hooks off, by their place in the file. */
function singleHooks(site: Site, file: ConfigFile): Switch[] {
  const hooks = peekConfig(site, file);
  return [...new Set(hook.events.map(({ name }) => name))].flatMap((name) => {
    const event = name.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase();
    return hooks.list(['hooks', name]).flatMap((_, group) => {
      const index = hooks.list(['hooks', name, group, 'hooks']).findIndex(isMioHook);
      return index < 0
        ? []
        : whenSet('hooks', ['hooks', 'state', `${file.path}:${event}:${group}:${index}`, 'enabled'], false);
    });
  });
}

/** A macOS profile holds whole files. */
function offByProfile(site: Site, name: string, switches: Switch[]): Message[] {
  return offByDevice(site, { domain: 'com.openai.codex' }, switches, (values) => {
    try {
      return toml.parse(Buffer.from(`${values[name] ?? ''}`, 'base64').toString());
    } catch {
      return {};
    }
  });
}

export function switchedOffBy(site: Site, config: ConfigFile, hooks: ConfigFile): Message[] {
  const system = systemFolder(site, {
    darwin: '/etc/codex',
    linux: '/etc/codex',
    win32: join(programData(site), 'OpenAI', 'Codex'),
  });
  const managed = tomlFile(site.machine.platform === 'win32' ? site.folder : system, 'managed_config.toml');
  // The user's own file overrides the machine's.
  const defaults = SETTINGS.filter(({ path }) => peekConfig(site, config).get(path) === undefined);
  return [
    ...offBySetting(site, [config], [...SETTINGS, ...singleHooks(site, hooks)]),
    ...offBySetting(site, [tomlFile(system, 'config.toml')], defaults),
    ...offByPolicy(site, [managed], SETTINGS),
    ...offByPolicy(site, [tomlFile(system, 'requirements.toml')], REQUIREMENTS),
    ...offByProfile(site, 'config_toml_base64', SETTINGS),
    ...offByProfile(site, 'requirements_toml_base64', REQUIREMENTS),
  ];
}

export function switchedOffIn(site: Site, project: string): Message[] {
  const folder = join(project, '.codex');
  return folder === site.folder ? [] : offBySetting(site, [tomlFile(folder, 'config.toml')], SETTINGS);
}
