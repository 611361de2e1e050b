import { type PluginOptions, pluginPrelude } from '../../hook/plugin-source.ts';

const PLUGIN = `
export default { id: 'mio', async server() { return {}; }, async setup() {} };
`;

/** The text of `<config folder>/plugins/mio.js`. */
export function pluginSource(options: PluginOptions): string {
  return pluginPrelude('opencode', options) + PLUGIN;
}
