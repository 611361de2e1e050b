// The tools through which people and agents speak: questions, plans, refusals and sub-agents.

import type { TurnDraft } from '../../turns/draft.ts';
import { contentText, type Fields, fields, items, text } from '../../turns/fields.ts';
import { withoutElements } from '../../turns/markup.ts';

const SPEAKING_TOOL = /^(?:AskUserQuestion|ExitPlanMode|exit_plan_mode|Task|Agent|TaskOutput|AgentOutputTool)$/;
export const REFUSAL =
  /^(?:The user doesn't want to|\[Request interrupted by user|Permission for this tool use was denied)/;
const USER_SAID = /(?:the user said|The user provided the following reason for the rejection):\s*/;
/** The host puts these in the user's mouth when they leave a question to talk it over. */
const HOST_FEEDBACK = /^The user (?:wants to clarify|has indicated)/;

/** The words that the user added to a refusal. */
export function keepFeedback(turn: TurnDraft, tool: string | undefined, output: string): void {
  const said = USER_SAID.exec(output);
  const words = said ? withoutElements(output.slice(said.index + said[0].length), 'system-reminder') : '';
  if (HOST_FEEDBACK.test(words)) return;
  turn.keep({ kind: 'feedback', about: tool, text: words.split("\n\nNote: The user's next message", 1)[0] ?? '' });
}

function keepAnswers(turn: TurnDraft, input: Fields, details: Fields, output: string): void {
  const written = output
    .replace(/\. You can now continue[^"]*$/, '')
    .matchAll(/"([^"]+)"="(.*?)"(?=, "[^"]+"="|$| user notes:)/gs);
  const answers = details.answers
    ? Object.entries(fields(details.answers))
    : Array.from(written, ([, ...pair]) => pair);
  const labels = items(input.questions).flatMap(({ options }) => items(options).map(({ label }) => text(label)));
  for (const [question = '', answer] of answers) {
    const words = Array.isArray(answer) ? answer.map(text).join(', ') : text(answer);
    const picked = labels.includes(words) || words.split(', ').every((part) => labels.includes(part));
    turn.keep({ kind: 'reply', about: question, text: words, ...(picked && { picked }) });
    turn.keep({ kind: 'reply', about: question, text: text(fields(fields(details.annotations)[question]).notes) });
  }
}

/** Of a finished agent's output, what follows the log of its calls. */
function retrievedReport(output: string): string {
  const start = output.indexOf('<output>');
  if (start < 0 || !/<task_type>\w+_agent<.*<status>completed</s.test(output.slice(0, Math.min(start, 500)))) return '';
  const log = output.slice(start + '<output>'.length).split('</output>', 1)[0] ?? '';
  return (log.split('\n--- RESULT ---\n').at(-1) ?? '').replace(/^\[Tool: .*\n?/gm, '');
}

function delegatedReport(details: Fields, output: string): string {
  if (details.isAsync || /_(?:launched|spawned)$/.test(text(details.status))) return '';
  if (/^(?:Async agent launched|Spawned successfully)/.test(output)) return '';
  const trailer = output.lastIndexOf('\nagentId: ');
  return contentText(details.content) || withoutElements(trailer < 0 ? output : output.slice(0, trailer), 'usage');
}

export class Dialogue {
  /** Calls that await their result. */
  readonly #calls = new Map<string, { name: string; input: Fields }>();

  call(turn: TurnDraft, id: string, name: string, input: Fields): void {
    if (!SPEAKING_TOOL.test(name)) return;
    this.#calls.set(id, { name, input });
    turn.keep({ kind: 'plan', text: text(input.plan) });
  }

  /** `details` are the line's `toolUseResult`. */
  result(turn: TurnDraft, result: Fields, details: Fields): void {
    const id = text(result.tool_use_id);
    const call = this.#calls.get(id);
    if (!call) return;
    this.#calls.delete(id);
    const { name, input } = call;
    const output = withoutElements(contentText(result.content), 'system-reminder').trim();
    const worked = result.is_error !== true;
    if (/plan/i.test(name)) {
      // The user may have edited it, and some versions pass it in a file.
      const approved = /\n## Approved Plan[^\n]*\n(.*)/s.exec(output)?.[1] ?? '';
      if (details.plan || !input.plan) turn.keep({ kind: 'plan', text: text(details.plan) || approved });
      if (worked || input.plan) turn.judgePlan(worked);
    } else if (worked && name === 'AskUserQuestion') keepAnswers(turn, input, details, output);
    else if (worked) {
      const report = name.includes('Output') ? retrievedReport(output) : delegatedReport(details, output);
      turn.keep({ kind: 'report', about: text(input.description), text: report });
    }
  }
}
