import { inXdgFolders } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';
import { opencode } from '../opencode/host.ts';

/** A fork of OpenCode 1.x. */
export const kilo: Host = {
  label: 'Kilo Code',
  mark: 'Kl',
  aliases: ['kilocode', 'kilo-code'],
  // Before OpenCode, whose marker it sets too.
  rank: 38,
  command: 'kilo',
  tried: true,
  homes: (surroundings) => [inXdgFolders('kilo', surroundings)],
  signs: { client: /^kilo/i, marker: 'KILO_PID', session: 'KILO_SESSION_ID' },
  reach: opencode.reach,
  writeBack: opencode.writeBack,
  terminal: opencode.terminal,
  loadHook: opencode.loadHook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
