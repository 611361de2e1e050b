/**
 * The MCP tools that an install lets a host call without asking. Each is named here on purpose, so that a new tool
 * is never approved by accident. None may run a command, or read a file outside the session's project.
 */
export const APPROVED_TOOLS: readonly string[] = [
  'memory_query',
  'memory_get',
  'memory_record',
  'policy_check',
  'monitor_read',
  'monitor_stop',
  'watch_file',
  'watch_manage',
  'wait',
  'status',
  'handoff',
  'more',
];
