import { askTyped, keepReports, originOf } from '../../adapter/claude-prompts.ts';
import type { TurnDraft } from '../../turns/draft.ts';
import { contentText, type Fields } from '../../turns/fields.ts';

const MAX_WAITING = 50;
const SLASH_COMMAND = /^\/[\w:-]+(?:\s|$)/;

function deliver(turn: TurnDraft, source: Fields, content: string): void {
  const origin = originOf(source, content);
  if (origin === 'user') askTyped(turn, content);
  else keepReports(turn, origin, content);
}

/**
 * What arrives while the agent works is queued. It then becomes the next prompt, goes back to the editor, or is
 * removed and handed to the agent, which many versions record nowhere else. A removal seldom says what it removed.
 */
export class MessageQueue {
  /** By their text, with whether something has been removed since they came. */
  readonly #waiting = new Map<string, boolean>();
  #wasDequeued = false;

  operate({ operation, content }: Fields): void {
    const message = contentText(content).trim();
    if (operation === 'dequeue') this.#wasDequeued = true;
    else if (operation === 'popAll') this.#waiting.clear();
    else if (operation === 'remove') {
      for (const waiting of this.#waiting.keys()) if (!message || message === waiting) this.#waiting.set(waiting, true);
    } else if (operation === 'enqueue' && message && !SLASH_COMMAND.test(message) && this.#waiting.size < MAX_WAITING) {
      this.#waiting.set(message, false);
    }
  }

  /** It became a prompt: alone, joined with others, or reworded by the host, as one with an image is. */
  prompted(content: string): void {
    const waiting = [...this.#waiting.keys()];
    const found = waiting.filter((message) => `\n${content}\n`.includes(`\n${message}\n`));
    const isReworded = found.length === 0 && this.#wasDequeued && !content.startsWith('<');
    for (const message of isReworded ? waiting.slice(0, 1) : found) this.#waiting.delete(message);
    this.#wasDequeued = false;
  }

  /** The versions that record the handing over also say who sent it. */
  attached(turn: TurnDraft | undefined, attachment: Fields): void {
    const { prompt, commandMode = 'prompt' } = attachment;
    const content = contentText(prompt).trim();
    this.#waiting.delete(content);
    if (turn) deliver(turn, commandMode === 'prompt' ? attachment : { isMeta: true }, content);
  }

  /** The agent goes on, and so has been given what was removed. */
  replied(turn: TurnDraft): void {
    for (const [content, isRemoved] of this.#waiting) {
      if (isRemoved && this.#waiting.delete(content)) deliver(turn, {}, content);
    }
  }
}
