/** A piece of a handoff that goes when any of the notes and turns that it was taken from is forgotten. */
export interface Quote {
  /** With the space or line break that sets it off. */
  text: string;
  sources: string[];
}

/** Begins a new line. One that has `quotes` goes with the last of them. */
export interface Part {
  text: string;
  quotes?: Quote[];
  /** The jobs and watches at the moment of taking. */
  isLiveWork?: true;
}

export const partText = ({ text, quotes = [] }: Part): string => text + quotes.map((quote) => quote.text).join('');

export const handoffText = (parts: Part[]): string => parts.map(partText).join('\n');

export function withoutSources(parts: Part[], forgotten: ReadonlySet<string>): Part[] {
  return parts.flatMap((part) => {
    const quotes = part.quotes?.filter(({ sources }) => !sources.some((id) => forgotten.has(id)));
    if (!quotes) return part;
    return quotes.length > 0 ? { ...part, quotes } : [];
  });
}
