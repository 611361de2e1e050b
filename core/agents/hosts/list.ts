import type { HostName } from '../../contract/host-names.ts';
import type { Host } from '../adapter/host.ts';
import { claudeCode } from './claude-code/host.ts';
import { codex } from './codex/host.ts';
import { cursor } from './cursor/host.ts';
import { gemini } from './gemini/host.ts';
import { hermes } from './hermes/host.ts';
import { opencode } from './opencode/host.ts';
import { pi } from './pi/host.ts';
import { workbuddy } from './workbuddy/host.ts';

export const HOSTS: Record<HostName, Host> = {
  'claude-code': claudeCode,
  codex,
  gemini,
  opencode,
  pi,
  workbuddy,
  hermes,
  cursor,
};
