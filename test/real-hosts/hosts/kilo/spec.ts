import { pretty } from '../../rig/spec.ts';
import { spec as opencode } from '../opencode-1/spec.ts';

export const spec = {
  ...opencode,
  host: 'kilo',
  interactive: undefined,
  command: 'kilo',
  program: '@kilocode/cli-linux-x64/bin/kilo',
  env: () => ({
    npm_config_offline: 'true',
    KILO_DISABLE_AUTOUPDATE: '1',
    KILO_DISABLE_MODELS_FETCH: '1',
    KILO_DISABLE_LSP_DOWNLOAD: '1',
    KILO_TELEMETRY_LEVEL: 'off',
    // Its own services and code index take a third of its start.
    KILO_DISABLE_CODEBASE_INDEXING: 'vscode-no-workspace',
    KILO_DISABLE_DEFAULT_PLUGINS: '1',
    KILO_DISABLE_PRESENCE: '1',
    KILO_DISABLE_SESSION_INGEST: '1',
    KILO_DISABLE_SHARE: '1',
  }),
  files(url) {
    const settings = JSON.parse(opencode.files(url)['.config/opencode/opencode.json']);
    return { '.config/kilo/kilo.json': pretty({ ...settings, snapshot: false, enabled_providers: ['mock'] }) };
  },
  headless: (prompt, resume) => ({
    words: ['run', '--auto', '--format', 'json', ...(resume ? ['--continue'] : [])],
    input: prompt,
  }),
};
