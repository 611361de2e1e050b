// Hosts change their payloads between versions, so a missing or odd field reads as absent.
import { fields, parseJson } from '../turns/fields.ts';
import type { HookCall, HookEvent, Moment, Payload } from './protocol.ts';
import { HOOK_TIMEOUT_SECONDS } from './protocol.ts';

export function textOf(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Whether a field is one of the texts that `pattern` matches. */
export function isLike(value: unknown, pattern: RegExp): boolean {
  return pattern.test(textOf(value) ?? '');
}

export function parsePayload(text: string): Payload {
  return fields(parseJson(text));
}

export function hookEvent(name: string, matcher?: string): HookEvent {
  return { name, ...(matcher && { matcher }), timeoutSeconds: HOOK_TIMEOUT_SECONDS };
}

/** A hook that waits in the background. It wakes nothing after its timeout, and hosts' timers overflow at 24 days. */
export function waiterEvent(name: string, background: Pick<HookEvent, 'async' | 'asyncRewake'>): HookEvent {
  return { name, timeoutSeconds: 20 * 86_400, ...background, args: ['--wait'] };
}

/** For a host that runs headless when it is given its prompt by this option. */
export const PROMPT_OPTION = / (-p|--prompt)[ =]/;

/** Mio's tools whose work belongs to the calling session. */
export const SESSION_TOOLS = '(monitor_|watch_|wait|handoff|more|loop_|goal_).*';

/** The files that a tool's arguments name, in any host's spelling, or that a patch among them touches. */
export function filesOf(input: unknown): string[] {
  const given = fields(input);
  const named = textOf(given.file_path ?? given.filePath ?? given.notebook_path ?? given.path);
  if (named) return [named];
  const patch = textOf(given.command ?? given.patchText ?? given.patch ?? given.input ?? input) ?? '';
  return Array.from(patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm), ([, path = '']) => path);
}

export function commandOf(input: unknown): string | undefined {
  return textOf(fields(input).command);
}

/** A call in the shape that Claude Code began and other hosts adopted. */
export function commonCall(payload: Payload, moment: Moment | undefined): HookCall | undefined {
  const sessionId = textOf(payload.session_id);
  if (!sessionId || !moment) return undefined;
  const mode = textOf(payload.permission_mode);
  return {
    sessionId,
    cwd: textOf(payload.cwd),
    moment,
    heard: ['start', 'prompt', 'command', 'tool'].includes(moment.type),
    planning: mode === undefined ? undefined : mode === 'plan',
    subagent: textOf(payload.agent_id) !== undefined,
  };
}

export function commonAnswer(context: string, payload: Payload): object | undefined {
  if (!context) return undefined;
  return { hookSpecificOutput: { hookEventName: payload.hook_event_name, additionalContext: context } };
}
