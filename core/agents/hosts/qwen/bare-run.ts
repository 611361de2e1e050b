import type { BareRun } from '../../adapter/bare-run.ts';

const TOOLS = [
  ...['agent', 'edit', 'glob', 'grep_search', 'notebook_edit', 'read_file', 'run_shell_command', 'skill'],
  ...['read_mcp_resource', 'tool_call', 'tool_search', 'web_fetch', 'write_file'],
];

// Safe mode drops hooks, servers and rules. Tools can be hidden only by name, so the budget stops any that is new.
export const bareRun: BareRun = ({ run }, input) =>
  run(['--safe-mode', '--no-chat-recording', '--max-tool-calls', '0', '--exclude-tools', TOOLS.join()], { input });
