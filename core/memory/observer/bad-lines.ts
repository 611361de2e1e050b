import type { Fields } from '../../agents/turns/fields.ts';
import { type Message, say, sentences } from '../../contract/message.ts';
import type { Line } from './records.ts';

const MAX_NAMED = 5;
const CAUSES = { damaged: say('it is not a valid JSON object'), 'too long': say('it is too large') };

/** Numbers a file's lines, and collects what is wrong with them for whoever wrote it. */
export class BadLines {
  readonly #faultOf: (record: Fields) => Message | undefined;
  readonly #named: Message[] = [];
  #unnamed = 0;
  #number = 0;

  constructor(faultOf: (record: Fields) => Message | undefined) {
    this.#faultOf = faultOf;
  }

  /** Takes every line, in order. */
  refuses({ record, fault }: Line): boolean {
    this.#number++;
    const cause = fault ? CAUSES[fault] : record && this.#faultOf(record);
    if (!cause) return false;
    if (this.#named.length < MAX_NAMED)
      this.#named.push(say('Line {number} was skipped: {cause}.', { number: this.#number, cause }));
    else this.#unnamed++;
    return true;
  }

  get warning(): Message | undefined {
    const more = this.#unnamed > 0 && say('Further lines skipped: {count}.', { count: this.#unnamed });
    return this.#named.length > 0 ? sentences(...this.#named, more) : undefined;
  }
}
