import { CHINESE } from '../../core/contract/chinese.ts';
import { MioError, messageOf } from '../../core/contract/errors.ts';
import { type FieldLabels, labelled } from '../../core/contract/field-problems.ts';
import { type Wordings, word } from '../../core/contract/message.ts';
import type { Settings } from '../../core/contract/settings.ts';

const LANGUAGES = ['en', 'zh-CN'] as const;
let current: (typeof LANGUAGES)[number] = 'en';

/** The root calls this as it renders, and every component below it renders again with the new words. */
export function setLanguage(setting: Settings['language']): void {
  const system = navigator.language.startsWith('zh') ? 'zh-CN' : 'en';
  current = setting === 'system' ? system : setting;
}

/** Keeps the system's regional habits, such as a 24-hour clock, where it speaks the same language. */
export function locale(): string {
  return (current === 'en' && /^en-([A-Z]{2}|\d{3})\b/i.exec(navigator.language)?.[0]) || current;
}

/** For the messages that come from `core/`. */
export function wordings(): Wordings {
  return current === 'zh-CN' ? CHINESE : {};
}

/** What went wrong, in the current language. With `labels`, each field is named as its form names it. */
export function explain(error: unknown, labels: FieldLabels = {}): string {
  return error instanceof MioError ? word(labelled(error.said, labels), wordings()) : messageOf(error);
}

type Translations<Words> = { [Key in keyof Words]: readonly [english: Words[Key], chinese: NoInfer<Words[Key]>] };

/** Each entry is a text, or a function that makes one, in both languages. Reading it gives the current language's. */
export function defineWords<Words>(translations: Translations<Words>): Readonly<Words> {
  const words = {} as Words;
  for (const key in translations) {
    Object.defineProperty(words, key, { enumerable: true, get: () => translations[key][LANGUAGES.indexOf(current)] });
  }
  return words;
}

/** For a value from an open set, such as an event's type: one without a translation is shown as it is. */
export function wordFor(words: Readonly<Record<string, string>>, value: string): string {
  return Object.hasOwn(words, value) ? (words[value] ?? value) : value;
}
