import type { Fields } from '../../agents/turns/fields.ts';
import type { Line } from './records.ts';

const MAX_NAMED = 5;
const CAUSES = { damaged: 'it is not a valid JSON object', 'too long': 'it is too large' };

/** Numbers a file's lines, and collects what is wrong with them for whoever wrote it. */
export class BadLines {
  readonly #faultOf: (record: Fields) => string | undefined;
  readonly #named: string[] = [];
  #unnamed = 0;
  #number = 0;

  constructor(faultOf: (record: Fields) => string | undefined) {
    this.#faultOf = faultOf;
  }

  /** Takes every line, in order. */
  refuses({ record, fault }: Line): boolean {
    this.#number++;
    const cause = fault ? CAUSES[fault] : record && this.#faultOf(record);
    if (!cause) return false;
    if (this.#named.length < MAX_NAMED) this.#named.push(`Line ${this.#number} was skipped: ${cause}.`);
    else this.#unnamed++;
    return true;
  }

  get warning(): string | undefined {
    const more = this.#unnamed > 0 ? [`Further lines skipped: ${this.#unnamed}.`] : [];
    return [...this.#named, ...more].join(' ') || undefined;
  }
}
