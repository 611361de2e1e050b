// Who spoke in a rollout, and what they said without the wrapping of Codex and its apps.

import type { Origin } from '../../../contract/turns.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { contentText, type Fields, fields, items, parseFields, parseJson, text } from '../../turns/fields.ts';
import { elementText, withoutElements } from '../../turns/markup.ts';

const REQUEST_HEADING = /^## My request(?: for Codex)?:\s*/m;
/** The apps put open files, attachments and the browser's state before the request. */
const APP_CONTEXT = /^(?:# |<[\w-]+-context\b)/;
const CONTEXT_TAGS = ['skill', 'environment_context', 'in-app-browser-context', 'user_shell_command', 'turn_aborted'];
const APPROVED_PLAN = 'PLEASE IMPLEMENT THIS PLAN:';
const QUESTION_REPLY = 'send_user_message_question_reply';
const INTERNAL_THREAD = /^(?:guardian|memory_consolidation|compact$)/;

/** By how the message begins, with the elements that may hold its substance. */
const SENDERS: [opening: RegExp, origin: Origin, ...tags: string[]][] = [
  [/^<heartbeat>/, 'schedule', 'instructions'],
  [/^Automation: [^\n]*\nAutomation ID: /, 'schedule'],
  [/^<(?:codex_internal_context|goal_context)\b/, 'host', 'objective', 'untrusted_objective'],
  [/^<hook_prompt\b/, 'host'],
  [/^<codex_delegation>/, 'teammate', 'input'],
  [/^<subagent_notification>/, 'wake'],
];

export interface Sender {
  origin: Origin;
  words: string;
}

/** Undefined for the user. */
export function senderOf(message: string): Sender | undefined {
  const [, origin, ...tags] = SENDERS.find(([opening]) => opening.test(message)) ?? [];
  if (!origin) return undefined;
  const inner = tags.map((tag) => elementText(message, tag)).find(Boolean);
  return { origin, words: inner ?? (origin === 'wake' ? '' : message.replace(/^<[^>]*>|<\/\w+>\s*$/g, '')) };
}

/** Undefined for a thread of the user's, or of an agent that works for them. */
export function threadOrigin(meta: Fields): Origin | undefined {
  const { subagent, internal } = fields(meta.source);
  const kinds = [meta.thread_source, subagent, fields(subagent).other];
  if (internal || kinds.some((kind) => INTERNAL_THREAD.test(text(kind)))) return 'internal';
  const isDriven = meta.source === 'mcp' || /sdk|^claude.code$/i.test(text(meta.originator));
  return isDriven && !subagent ? 'program' : undefined;
}

/** By a turn's `turn_trigger`. */
export function triggerOrigin(trigger: string): Origin | undefined {
  if (trigger === 'queue') return 'wake';
  if (/automation|heartbeat|schedule/.test(trigger)) return 'schedule';
  return trigger.startsWith('goal') ? 'host' : undefined;
}

export function askTyped(turn: TurnDraft, message: string): void {
  const heading = APP_CONTEXT.test(message) ? REQUEST_HEADING.exec(message) : null;
  const request = heading ? message.slice(heading.index + heading[0].length) : message;
  const spoken = message.startsWith('<realtime_delegation>') ? elementText(message, 'input') : undefined;
  if (request.startsWith(`<${QUESTION_REPLY}>`)) {
    for (const { question, answer } of items(parseJson(elementText(request, QUESTION_REPLY) ?? '')))
      turn.keep({ kind: 'reply', about: text(question), text: text(answer) });
  } else if (request.startsWith(APPROVED_PLAN)) turn.ask(request.slice(APPROVED_PLAN.length), 'plan');
  else turn.ask(spoken ?? (request.startsWith('<') ? withoutElements(request, ...CONTEXT_TAGS) : request));
}

export function keepNotification(turn: TurnDraft, message: string): void {
  const { agent_path, status } = fields(parseFields(elementText(message, 'subagent_notification')));
  turn.keep({ kind: 'report', about: text(agent_path), text: text(fields(status).completed) });
}

/** What one agent sent another. A real provider encrypts it, and then there is nothing to keep. */
export function agentPayload(content: unknown): string {
  const sealed = text(items(content).find(({ type }) => type === 'encrypted_content')?.encrypted_content);
  return sealed.includes(' ') ? sealed : contentText(content).replace(/^Message Type: .*?\nPayload:\n/s, '');
}

/** Without the paragraph that introduces it to the model. */
export function compactionSummary(message: string): string {
  return message.replace(/^Another language model started[^\n]*\n/, '');
}
