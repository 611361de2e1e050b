import { z } from 'zod';
import { hostField } from './host-field.ts';
import type { HostName } from './host-names.ts';
import type { Sentence } from './message.ts';
import { noInput, operation, USER_DOORS } from './operation.ts';

/** `configured` means the files are right; `working` that the host has since been seen to use them. */
export type HostState = 'not-found' | 'available' | 'needs-approval' | 'configured' | 'working' | 'needs-repair';

export interface HostStatus {
  host: HostName;
  label: string;
  state: HostState;
  /** One sentence on the state, with the next step if there is one. */
  detail: Sentence;
  installed: boolean;
  /** Whether Mio has been run against the real program. */
  tried: boolean;
  executable: string | null;
  /** The file that holds, or would hold, the MCP entry. */
  configPath: string;
  /** Every configuration folder: WorkBuddy's editions and Hermes's profiles each have one. */
  homes: string[];
  installedAt: string | null;
  /** When the host last started Mio's MCP server, last ran its hook or plugin, and the later of the two. */
  mcpSeenAt: string | null;
  hookSeenAt: string | null;
  seenAt: string | null;
  lastTurnAt: string | null;
  /** What is wrong with its configuration. */
  problems: Sentence[];
  /** The trust step that the user has yet to take in the host. */
  approval: Sentence | null;
  /** From reading its transcripts. */
  warnings: Sentence[];
  wake: { canWake: boolean; confirmedAt: string | null; expectation: Sentence };
  writeBack: boolean;
  /** The host is in use, but its hook has never been seen to run. */
  suggestWriteBack: boolean;
}

export interface FileChange {
  path: string;
  action: 'create' | 'edit' | 'delete';
  /** A unified diff. It has no context lines, since those may hold other tools' secrets. */
  diff: string;
}

export interface HostChange {
  host: HostName;
  /** On a dry run, whether anything would change. */
  changed: boolean;
  dryRun: boolean;
  configPath: string;
  /** A copy of `configPath` from before the change. */
  backup: string | null;
  files: FileChange[];
  message: Sentence;
  /** What is left for the user to do: a restart, a trust step. */
  nextSteps: Sentence[];
}

export interface HostInstall extends HostChange {
  observer: { running: boolean; started: boolean; pid: number | null };
  /** As chosen, else as it was before. It is off until chosen. */
  writeBack: boolean;
  /** Whether the tools that run no commands were approved in the host's configuration. */
  approve: boolean;
  /** Whether the host's configuration has a place for that approval. */
  canApprove: boolean;
  /** The host's turns that this install read. Absent when the reading is left to the runtime. */
  turnsRead?: number;
}

/** The outcome of doing one thing to every installed host. One host's failure does not stop the others. */
export interface HostSweep {
  changed: boolean;
  hosts: HostChange[];
  failures: { host: HostName; message: Sentence }[];
  message: Sentence;
}

export interface Finding {
  /** Stable, such as `store`, `launcher` or `codex:handshake`. */
  id: string;
  host: HostName | null;
  level: 'ok' | 'warning' | 'error';
  title: Sentence;
  detail: Sentence;
  /** What to do about it. */
  fix: Sentence | null;
  /** What a button can do about it: `hosts.repair`, `hosts.install`, a setting, or `hosts.doctor` with `cleanUp`. */
  action: 'repair' | 'install' | 'write-back' | 'clean-up' | 'start-observer' | null;
}

export interface Diagnosis {
  /** False when any finding is an error. */
  ok: boolean;
  version: string;
  home: string;
  hosts: HostStatus[];
  observer: { running: boolean; pid: number | null };
  findings: Finding[];
  /** What `repair` and `cleanUp` did. */
  fixed: Sentence[];
}

export interface Overview {
  version: string;
  home: string;
  /** The launcher that hosts run. */
  serverScript: string;
  serverScriptExists: boolean;
  /** The installed hosts, by name. */
  agents: Partial<Record<HostName, { installedAt: string | null; configPath: string; state: HostState }>>;
  codexInstalled: boolean;
  opencodeInstalled: boolean;
  workbuddyInstalled: boolean;
  observerRunning: boolean;
  observerPid: number | null;
  /** Nothing is read until the user has chosen. */
  observerWaiting: boolean;
  paused: boolean;
  counts: { projects: number; notes: number; turns: number };
  hosts: HostStatus[];
}

const dryRun = () => z.boolean().optional().describe('Show the diff and change nothing.');

export const hostOperations = {
  'hosts.init': operation<{ home: string; configPath: string; created: boolean; found: HostName[] }>()({
    summary: "Create Mio's home, database and launcher.",
    effect: 'write',
    doors: USER_DOORS,
    input: noInput,
  }),
  'hosts.entry': operation<{
    entry: { command: string; args: string[]; env: Record<string, string> };
    rules: string;
    transcripts: string;
  }>()({
    summary: 'Give the MCP entry and the usage rules for an agent that Mio has no install for.',
    effect: 'write',
    doors: USER_DOORS,
    input: noInput,
  }),
  'hosts.overview': operation<Overview>()({
    summary: "Show Mio's version, home, observer and hosts.",
    effect: 'read',
    doors: USER_DOORS,
    input: noInput,
  }),
  'hosts.list': operation<{ hosts: HostStatus[] }>()({
    summary: 'List every host with its observed state.',
    effect: 'read',
    doors: USER_DOORS,
    input: noInput,
  }),
  'hosts.install': operation<HostInstall>()({
    summary: "Add Mio's MCP server, hooks and usage rules to a host.",
    effect: 'write',
    doors: USER_DOORS,
    storeAsFound: 'inDryRun',
    input: () =>
      z.strictObject({
        host: hostField(),
        dryRun: dryRun(),
        approve: z.boolean().optional().describe('Approve the tools that run no commands. Default: yes.'),
        writeBack: z.boolean().optional().describe("Write recent turns into each project's rules file."),
      }),
  }),
  'hosts.repair': operation<HostInstall>()({
    summary: "Put back what is missing from a host's install, with the choices made then.",
    effect: 'write',
    doors: USER_DOORS,
    storeAsFound: 'inDryRun',
    input: () => z.strictObject({ host: hostField(), dryRun: dryRun() }),
  }),
  'hosts.uninstall': operation<HostChange>()({
    summary: 'Remove Mio from a host.',
    effect: 'write',
    doors: USER_DOORS,
    storeAsFound: 'inDryRun',
    input: () => z.strictObject({ host: hostField(), dryRun: dryRun() }),
  }),
  'hosts.uninstallAll': operation<HostSweep & { dataPath: string }>()({
    summary: "Remove Mio from every host, stop it, and leave only the user's data.",
    effect: 'write',
    doors: USER_DOORS,
    storeAsFound: 'inDryRun',
    input: () => z.strictObject({ dryRun: dryRun() }),
  }),
  'hosts.rewire': operation<HostSweep>()({
    summary: 'Bring the launcher and every installed host up to date, as after an upgrade or a move.',
    effect: 'write',
    doors: USER_DOORS,
    input: noInput,
  }),
  'hosts.doctor': operation<Diagnosis>()({
    summary: 'Check the store, the launcher, the observer and each host, with a real MCP handshake.',
    effect: 'write',
    doors: USER_DOORS,
    input: () =>
      z.strictObject({
        repair: z.boolean().optional().describe('First repair the launcher and the hosts that need it.'),
        cleanUp: z.boolean().optional().describe('First remove what mio-agent-runtime left behind.'),
      }),
  }),
};
