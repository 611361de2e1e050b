import { join } from 'node:path';
import { namedFolder } from '../../adapter/home.ts';
import type { Host } from '../../adapter/host.ts';

export const qwen: Host = {
  label: 'Qwen Code',
  mark: 'Qw',
  aliases: ['qwen-code'],
  rank: 54,
  command: 'qwen',
  tried: true,
  homes({ home, env }) {
    const config = namedFolder(env.QWEN_HOME, home) ?? join(home, '.qwen');
    return [{ config, data: namedFolder(env.QWEN_RUNTIME_DIR, home) ?? config }];
  },
  signs: { client: /^qwen/i, marker: 'QWEN_CODE', session: 'QWEN_CODE_SESSION_ID', sessionSetOnce: true },
  reach: { route: 'waiter', continues: true, silenceHours: 24 },
  writeBack: { file: () => 'QWEN.md' },
  terminal: {
    resume: (id) => ['--resume', id],
    begin: (prompt) => ['--prompt-interactive', prompt],
    variablesFor: ({ config, data }) => ({ QWEN_HOME: config, ...(data !== config && { QWEN_RUNTIME_DIR: data }) }),
  },
  loadBareRun: async () => (await import('./bare-run.ts')).bareRun,
  loadHook: async () => (await import('./hook.ts')).hook,
  loadSetup: async () => (await import('./setup.ts')).setup,
  loadTranscripts: async () => (await import('./transcripts.ts')).transcripts,
};
