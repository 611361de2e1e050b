import type { Env, Machine } from '../../base/system/machine.ts';
import type { HostName } from '../../contract/host-names.ts';
import type { Message } from '../../contract/message.ts';
import type { Launch } from './launcher.ts';

/** `old` is whatever an install clears away: mio-agent-runtime's entries, or Mio's own in a file no longer used. */
export type PartKind = 'server' | 'hooks' | 'plugin' | 'rules' | 'approvals' | 'variables' | 'old';

/** One thing that Mio keeps in one of a host's files. A missing file is an empty text. */
export interface Part {
  kind: PartKind;
  file: string;
  /** Whether the file holds settings, whose values a diff must not show. */
  structured: boolean;
  /** Returns `text` itself when the part is already as it should be. */
  add(text: string): string;
  /** `original` is the text from before the install. */
  remove(text: string, original: string): string;
}

/** One of a host's homes, as a setup sees it. */
export interface Site {
  host: HostName;
  machine: Machine;
  /** The caller's. The runtime's lacks the variables that move a host's files, so see `hasWritten` too. */
  env: Env;
  /** The configuration folder. */
  folder: string;
  launch: Launch;
  /** The MCP entry's command, where the user has spelled it with a variable for their home folder. */
  portableCommand?: string;
  /** The host's own version, where its files show it. */
  hostVersion: string | undefined;
  /** Tools that may be approved beforehand. None of them runs a command. */
  safeTools: readonly string[];
  /** Those that the last install approved. */
  offeredTools: readonly string[];
  /** Set in an upgrade, so that an approval which the user has taken out stays out. */
  keepsRefusals: boolean;
  /** A file's text, empty when it is missing. */
  read(file: string): string;
  hasWritten(file: string): boolean;
}

/** How Mio is installed into one host. */
export interface Setup {
  /** The first is the MCP entry. */
  parts(site: Site): Part[];
  /** The command in the MCP entry as it stands now. */
  server(site: Site): Launch | undefined;
  /** What the host replaces with the home folder in that command. */
  homeVariables?: string[];
  /** What makes a change take effect. */
  restart: Message;
  /** The trust step that the user has yet to take. */
  approval?(site: Site, hookSeen: boolean): Message | undefined;
  /** Settings of the user's or of their organisation's that keep the host from using Mio, each with its fix. A repair leaves them alone. */
  obstacles?(site: Site): (Message | false | undefined)[];
  /** As obstacles, for what costs only a part of Mio, or costs it only in `project`. */
  cautions?(site: Site, project?: string): (Message | false | undefined)[];
  /** Said after an uninstall, judged on the files before it. */
  parting?(site: Site): Message | undefined;
}
