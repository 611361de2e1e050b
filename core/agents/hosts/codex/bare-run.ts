import type { BareRun } from '../../adapter/bare-run.ts';
import { fields } from '../../turns/fields.ts';

const FEATURES = ['hooks', 'plugins', 'apps', 'shell_tool', 'view_image', 'multi_agent', 'goals', 'memories'];

// --ignore-user-config would drop the MCP servers in one go, but the user's model and provider with them.
export const bareRun: BareRun = async ({ run }, input) => {
  // Unlike --disable, this is no error in a version that lacks the feature.
  const features = FEATURES.flatMap((feature) => ['-c', `features.${feature}=false`]);
  const servers: unknown = JSON.parse(await run(['mcp', 'list', '--json', ...features]));
  const names = Array.isArray(servers) ? servers.map((server) => fields(server).name) : [];
  const settings = [...names.map((name) => `mcp_servers.${name}.enabled=false`), 'web_search=disabled', 'notify=[]'];
  const flags = ['--ephemeral', '--ignore-rules', '--skip-git-repo-check', '--sandbox', 'read-only'];
  return run(['exec', ...flags, ...features, ...settings.flatMap((setting) => ['-c', setting]), '-'], { input });
};
