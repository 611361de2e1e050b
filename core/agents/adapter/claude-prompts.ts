// Much that Claude Code writes as the user's message is not. This tells who spoke, and takes off the wrapping.
// Hosts that are modelled on it use the same tags.

import type { Origin } from '../../contract/turns.ts';
import type { TurnDraft } from '../turns/draft.ts';
import { type Fields, fields, parseFields, text } from '../turns/fields.ts';
import { elementText, withoutElements } from '../turns/markup.ts';

const PEER_HEADING = /^Another Claude session sent a message[^\n]*:\n/;
const NOTIFICATION = /^<(?:task|agent|bash)-notification>|^\{"task_id":/;
const HOST_MESSAGE =
  /^(?:\w+ hook (?:feedback|blocking error)|Operation stopped by hook:|<user-prompt-submit-hook>|Base directory for this skill:)/;
const TICK = /^<(?:tick|scheduled-task|<autonomous-loop)\b/;
const WRAPPERS = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics', 'user-prompt-submit-hook'];
const PLAN_OPENING = 'Implement the following plan:\n';
const TRANSCRIPT_ADVICE = '\n\nIf you need specific details from before ';
const PASTED = /<pasted_content\b[^<>\n]{0,80}>|<\/pasted_content\b[^<>\n]{0,80}>/;

/** By a line's `turnOrigin`, or its `origin.kind`. */
const SENDERS: Record<string, Origin> = {
  human: 'user',
  sdk: 'user',
  task_notification: 'wake',
  peer: 'wake',
  channel: 'wake',
  coordinator: 'parent-agent',
  scheduled: 'schedule',
  auto_continuation: 'host',
  system: 'host',
};
export const KNOWN_SENDERS = new RegExp(`^(?:${Object.keys(SENDERS).join('|')})$`);

export function originOf(line: Fields, content: string): Origin {
  const sender = text(line.turnOrigin ?? fields(line.origin).kind).replace('-', '_');
  if (sender === 'human') return 'user';
  if (/^<teammate-message\b/.test(content.replace(PEER_HEADING, ''))) return 'teammate';
  if (line.scheduledTaskId || TICK.test(content)) return 'schedule';
  if (NOTIFICATION.test(content) || PEER_HEADING.test(content)) return 'wake';
  const named = KNOWN_SENDERS.test(sender) ? SENDERS[sender] : undefined;
  if (named && named !== 'user') return named;
  if (line.isMeta || line.promptSource === 'system' || HOST_MESSAGE.test(content)) return 'host';
  // `claude -p` is `sdk-cli`, and the editors and the desktop app have names of their own.
  return /^sdk-(?!cli$)/.test(text(line.entrypoint)) && line.isSidechain !== true ? 'program' : 'user';
}

export function withoutWrappers(content: string): string {
  return withoutElements(content, ...WRAPPERS).replace(/<\/?user-memory-input>/g, '');
}

/** What teammates wrote, without the JSON by which they tell that they are idle or done. */
function teammateMessages(content: string): { about: string; text: string }[] {
  return content
    .split('<teammate-message')
    .slice(1)
    .map((element) => ({
      about: /^[^>]*?\bteammate_id="([^"]*)"/.exec(element)?.[1] ?? '',
      text:
        element
          .slice(element.indexOf('>') + 1)
          .split('</teammate-message>', 1)[0]
          ?.trim() ?? '',
    }))
    .filter((message) => !parseFields(message.text));
}

/** What was delivered, without the host's wrapping. */
function wakeText(content: string): string {
  const peer = PEER_HEADING.exec(content)?.[0];
  if (peer) {
    const closingAdvice = content.lastIndexOf('\n\n');
    return content.slice(peer.length, closingAdvice > 0 ? closingAdvice : undefined);
  }
  const feedback = elementText(content, 'system-reminder')?.trim() ?? '';
  const heading = /^Stop hook blocking error from command ".*?": /.exec(feedback)?.[0];
  if (heading) return feedback.slice(heading.length);
  return elementText(content.split('<result>', 1)[0] ?? '', 'summary') ?? content;
}

/** A background agent's result, or a teammate's words. */
export function keepReports(turn: TurnDraft, origin: Origin, content: string): void {
  if (origin === 'teammate') for (const message of teammateMessages(content)) turn.keep({ kind: 'report', ...message });
  const [start, end] = [content.indexOf('<result>'), content.lastIndexOf('</result>')];
  const about = start < 0 ? '' : wakeText(content);
  // A tool call that was moved to the background reports its output in the same way.
  if (NOTIFICATION.test(content) && /^Agent\b/.test(about) && end > start) {
    turn.keep({ kind: 'report', about, text: content.slice(start + '<result>'.length, end) });
  }
}

export function askTyped(turn: TurnDraft, content: string): void {
  for (const [at, part] of withoutWrappers(content).split(PASTED).entries())
    turn.ask(part, at % 2 ? 'pasted' : undefined);
}

/** Without the host's closing advice to the model. */
const withoutAdvice = (content: string) => content.split(TRANSCRIPT_ADVICE, 1)[0] ?? '';

export function askPrompt(turn: TurnDraft, origin: Origin, content: string): void {
  const command = content.startsWith('<command-') ? elementText(content, 'command-name') : undefined;
  turn.needsReply = command !== undefined || origin === 'host';
  if (command) turn.ask(`${command} ${elementText(content, 'command-args') ?? ''}`);
  else if (origin === 'teammate')
    turn.ask(
      teammateMessages(content)
        .map((message) => message.text)
        .join('\n\n'),
    );
  else if (origin === 'wake') keepReports(turn.ask(wakeText(content)), origin, content);
  else if (content.startsWith(PLAN_OPENING)) {
    // An approved plan opens a fresh session, followed by any words that the user added.
    const [plan = '', feedback = ''] = content.slice(PLAN_OPENING.length).split('\n\nUser feedback on this plan: ');
    turn.ask(withoutAdvice(plan), 'plan').keep({ kind: 'feedback', text: feedback });
  } else if (!content.startsWith('Base directory for this skill:')) askTyped(turn, content);
}

/** Without the model's notes to itself, which come first and say the same at length. */
export function compactionSummary(content: string): string {
  const summary = content.indexOf('\nSummary:\n');
  const from = summary < 0 ? content.indexOf('\n') + 1 : summary + '\nSummary:\n'.length;
  return withoutAdvice(content.slice(from)).replace(
    /\n(?:Please c|C)ontinue the conversation from where [^\n]*\s*$/,
    '',
  );
}
