import { HOST_CARDS } from './host-cards.ts';

export type HostName = keyof typeof HOST_CARDS;

export const HOST_NAMES = Object.keys(HOST_CARDS) as [HostName, ...HostName[]];

/** Stands for the folder in which any other agent hands in its turns. */
export const HANDED_IN = 'other';

/** Whose transcripts can be read. */
export type SourceName = HostName | typeof HANDED_IN;

export const SOURCE_NAMES: readonly SourceName[] = [...HOST_NAMES, HANDED_IN];

export const HOST_LABELS = Object.fromEntries(HOST_NAMES.map((name) => [name, HOST_CARDS[name].label])) as Record<
  HostName,
  string
>;

export function toHostName(word: string | null | undefined): HostName | undefined {
  const given = word?.toLowerCase();
  return HOST_NAMES.find((name) => name === given || HOST_CARDS[name].aliases.some((alias) => alias === given));
}

/** Imported and self-reported records can name agents that Mio does not know. */
export function hostLabel(host: string): string {
  const name = toHostName(host);
  return name ? HOST_LABELS[name] : host;
}
