import { ErrorCode, type GetPromptResult, McpError } from '@modelcontextprotocol/sdk/types.js';

/** Hosts offer these as commands, such as /mcp__mio__learn. */
export const PROMPTS = [
  { name: 'learn', description: 'Find lasting rules in what you have told agents in this project.' },
];

/** In Mio's own element, since a host saves it as if the user had typed it. */
const LEARN = `<mio-context>
The user asks you to find their lasting rules in their past messages. Call Mio's tool \`more\` with {"tool": "learn_next", "arguments": {}}, and follow what it returns. Hand in your findings with {"tool": "learn_submit", "arguments": YOUR_JSON}. Repeat until none is left, and then tell the user briefly what was learned.
</mio-context>`;

export function getPrompt(name: string): GetPromptResult {
  if (name !== 'learn') throw new McpError(ErrorCode.InvalidParams, `There is no prompt "${name}".`);
  return { messages: [{ role: 'user', content: { type: 'text', text: LEARN } }] };
}
