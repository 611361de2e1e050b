import { clip } from '../../base/system/text.ts';
import { isAsking, type Passage, type PassageKind, type Spoken } from '../../contract/passages.ts';
import { storedEnds, storedText } from './excerpts.ts';

const MAX_MESSAGE = 16_000;
const MAX_PASSAGE = 24_000;
const MAX_EXPLANATION = 4000;
const MAX_ABOUT = 300;
/** Of one turn. A live turn is stored again whenever it grows, so these also bound what that costs. */
const MAX_PASSAGES = 120;
const MAX_CHARACTERS = 160_000;
/** What a full turn gives up first. */
const EXPENDABLE: PassageKind[] = ['explanation', 'summary', 'report', 'answer', 'pasted', 'plan'];

const ANNOUNCEMENT =
  /^(?:(?:now|next|first|then|also|finally|ok(?:ay)?),? )*(?:let me|let's|I'll|I will|I(?:'m| am) going to)\b|^now\b.*:$/i;
const GIVES_REASON = /\b(?:because|since|so that|instead|rather than)\b/i;
const SHORTEST_FINDING = 16;
const LONGEST_ANNOUNCEMENT = 240;

/** Most of what an agent says between calls only tells which comes next. */
function onlyAnnounces(text: string): boolean {
  if (text.length > LONGEST_ANNOUNCEMENT || GIVES_REASON.test(text)) return false;
  const sentences = text.split(/(?<=[.!?])\s+|\n+/);
  const rest = sentences.filter((sentence) => !ANNOUNCEMENT.test(sentence));
  return rest.length < sentences.length && rest.join(' ').length < SHORTEST_FINDING;
}

/** All that is said in one turn. Each text is redacted once, as it arrives. */
export class Speech {
  readonly #passages: Passage[] = [];
  #characters = 0;
  #prompt = '';
  /** Whether the prompt is one whole message, which then need not be repeated as a passage. */
  #isPromptPlain = true;
  /** The last thing that the agent said. */
  #last: { passage: Passage; raw: string } | undefined;

  get hasPrompt(): boolean {
    return this.#prompt !== '';
  }

  get hasAnswer(): boolean {
    return this.#last !== undefined;
  }

  has(kind: PassageKind): boolean {
    return this.#passages.some((passage) => passage.kind === kind);
  }

  /** Adds to the prompt, and keeps the part as a passage. */
  ask(kind: PassageKind, message: string): void {
    const passage = this.keep({ kind, text: message });
    if (!passage) return;
    if (kind !== 'prompt' || this.#prompt || passage.text.length > MAX_MESSAGE) this.#isPromptPlain = false;
    this.#prompt = clip(this.#prompt ? `${this.#prompt}\n\n${passage.text}` : passage.text, MAX_MESSAGE);
  }

  say(raw: string): void {
    const last = this.#last;
    if (raw === last?.raw) return;
    const text = storedText(raw, MAX_MESSAGE);
    if (!text) return;
    // Some hosts write a message again each time that it grows.
    if (last) this.#retire(last.passage, last.passage.kind === 'explanation' && raw.startsWith(last.raw));
    this.#last = { passage: { kind: 'explanation', text }, raw };
    this.#add(this.#last.passage);
  }

  /** The agent stopped after its last words. */
  conclude(): void {
    if (this.#last) this.#last.passage.kind = 'answer';
  }

  /** Gives what was kept: for a repeat nothing, since hosts write much twice. */
  keep({ text: raw, about: rawAbout, ...rest }: Passage): Passage | undefined {
    const text = storedEnds(raw, MAX_PASSAGE);
    const about = rawAbout && storedText(rawAbout, MAX_ABOUT);
    const isSame = (other: Passage) =>
      other.text === text &&
      isAsking(other) === isAsking({ ...rest, text }) &&
      (rest.kind !== 'reply' || other.about === about);
    if (!text || this.#passages.some((other) => other !== this.#last?.passage && isSame(other))) return undefined;
    const passage = { ...rest, text, ...(about && { about }) };
    this.#add(passage);
    return passage;
  }

  /** The user's verdict on the latest plan. */
  judgePlan(isApproved: boolean): void {
    const plan = this.#passages.findLast(({ kind }) => kind === 'plan');
    if (plan && isApproved) delete plan.refused;
    else if (plan) plan.refused = true;
  }

  spoken(): Spoken {
    const rest = this.#passages.filter((passage) => passage !== this.#last?.passage && passage.kind !== 'prompt');
    const opening = this.#passages.find(({ kind }) => kind === 'prompt') ?? { kind: 'prompt', text: '' };
    return {
      prompt: this.#prompt,
      answer: this.#last?.passage.text ?? '',
      passages: (this.#isPromptPlain ? rest : [opening, ...rest]).map((passage) => ({ ...passage })),
    };
  }

  /** What was the answer so far becomes a passage, if it tells anything. */
  #retire(passage: Passage, isOutgrown: boolean): void {
    const isExplanation = passage.kind === 'explanation';
    const isRepeat = this.#passages.some((other) => other !== passage && other.text === passage.text);
    if (isOutgrown || isRepeat || (isExplanation && onlyAnnounces(passage.text))) this.#remove(passage);
    else if (isExplanation && passage.text.length > MAX_EXPLANATION) {
      this.#characters -= passage.text.length;
      passage.text = clip(passage.text, MAX_EXPLANATION);
      this.#characters += passage.text.length;
    }
  }

  #add(passage: Passage): void {
    this.#passages.push(passage);
    this.#characters += passage.text.length;
    while (this.#passages.length > MAX_PASSAGES || this.#characters > MAX_CHARACTERS) this.#remove(this.#leastNeeded());
  }

  #remove(passage: Passage): void {
    this.#passages.splice(this.#passages.indexOf(passage), 1);
    this.#characters -= passage.text.length;
  }

  /** The shortest explanation, or else the oldest of the most expendable kind. The user's words go last. */
  #leastNeeded(): Passage {
    const free = this.#passages.filter((passage) => passage !== this.#last?.passage && passage.kind !== 'prompt');
    const kind = EXPENDABLE.find((candidate) => free.some((passage) => passage.kind === candidate));
    return free
      .filter((passage) => !kind || passage.kind === kind)
      .reduce((least, next) => (kind === 'explanation' && next.text.length < least.text.length ? next : least));
  }
}
