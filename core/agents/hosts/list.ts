// One line for each host, under its name. `npm run docs` copies their labels and marks into the contract.
export { claudeCode as 'claude-code' } from './claude-code/host.ts';
export { cline } from './cline/host.ts';
export { codex } from './codex/host.ts';
export { copilot } from './copilot/host.ts';
export { cursor } from './cursor/host.ts';
export { gemini } from './gemini/host.ts';
export { hermes } from './hermes/host.ts';
export { kilo } from './kilo/host.ts';
export { kimi } from './kimi/host.ts';
export { opencode } from './opencode/host.ts';
export { pi } from './pi/host.ts';
export { qwen } from './qwen/host.ts';
export { vscode } from './vscode/host.ts';
export { workbuddy } from './workbuddy/host.ts';
