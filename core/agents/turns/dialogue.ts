// The tools through which people and agents speak: questions, plans, refusals and sub-agents.
// Hosts borrow each other's names and wording, so a reader only passes calls and results on to its turn.

import type { Passage } from '../../contract/passages.ts';
import { repliesIn } from './dialogue-replies.ts';
import { awaitedReportsIn, reportsIn } from './dialogue-reports.ts';
import { fields, items, text } from './fields.ts';
import { withoutElements, withoutWakes } from './markup.ts';
import type { Speech } from './speech.ts';
import type { ToolResult } from './tool-calls.ts';
import type { Speaking, ToolUse } from './tool-use.ts';

const USER_SAID =
  /(?:the user said|following reason for the rejection|with the following feedback|^Plan rejected\. User feedback|^User rejected the plan\. Feedback|the approval request\. Reason):\s*/;
const HOST_ADVICE = /\n\n(?:Note: The user's next message|The plan is stored at: )/;
/** Claude Code puts these in the user's mouth when they leave a question to talk it over. */
const HOST_FEEDBACK = /^The user (?:wants to clarify|has indicated)/;

/** The words that the user added to a refusal. */
function feedbackIn(output: string): string {
  const said = USER_SAID.exec(output);
  const words = said ? output.slice(said.index + said[0].length) : '';
  return HOST_FEEDBACK.test(words) ? '' : (words.split(HOST_ADVICE, 1)[0] ?? '');
}

export class Dialogue {
  readonly #speech: Speech;
  /** Calls that await their result. */
  readonly #calls = new Map<string, Speaking>();
  /** Some hosts have a plan written to a file, and then put forward by the file's name alone. */
  #writtenPlan = '';

  constructor(speech: Speech) {
    this.#speech = speech;
  }

  call(id: string, speaking: Speaking | undefined): void {
    this.#calls.delete(id);
    if (!speaking) return;
    const { kind, input } = speaking;
    if (kind === 'plan file') this.#writtenPlan = text(input.content);
    else if (kind === 'steps') {
      const steps = items(input.plan).map(({ step }) => `- ${text(step)}`);
      for (const said of [text(input.explanation), steps.join('\n')]) this.#keep({ kind: 'explanation', text: said });
    } else this.#calls.set(id, speaking);
    if (kind === 'plan') this.#keep({ kind: 'plan', text: text(input.plan) });
  }

  result(id: string, { name }: ToolUse, result: ToolResult): void {
    const call = this.#calls.get(id);
    if (!call && !result.cancelled) return;
    this.#calls.delete(id);
    const output = withoutElements(result.output ?? '', 'system-reminder').trim();
    const details = fields(result.details);
    const isRefused = result.cancelled || (call?.kind === 'plan' && output.startsWith('Plan rejected.'));
    const worked = !result.failed && !isRefused;
    if (call?.kind === 'plan') {
      // The user may have edited it.
      const approved = text(details.plan) || /\n## Approved Plan[^\n]*\n(.*)/s.exec(output)?.[1];
      const plan = call.input.plan ? text(details.plan) : approved || this.#writtenPlan;
      this.#keep({ kind: 'plan', text: plan });
      if (worked || call.input.plan || plan) this.#speech.judgePlan(worked);
    } else if (call && worked) {
      const passagesIn = call.kind === 'question' ? repliesIn : call.kind === 'waiting' ? awaitedReportsIn : reportsIn;
      for (const passage of passagesIn(call.input, output, details)) this.#keep(passage);
    }
    if (isRefused) this.#keep({ kind: 'feedback', about: name, text: feedbackIn(output) });
  }

  #keep(passage: Passage): void {
    this.#speech.keep({ ...passage, text: withoutWakes(passage.text) });
  }
}
