import { clip } from '../../base/system/text.ts';
import { quoted } from '../../memory/recall/wrap.ts';

/** Quoted on one line, so that it cannot pass for Mio's words or close the tag around them. */
export function label(text: string, limit = 60): string {
  return JSON.stringify(clip(quoted(text), limit));
}

/** The leading items whose sizes add up to no more than `room`. */
export function fitting<Item>(items: Item[], room: number, sizeOf: (item: Item) => number): Item[] {
  let left = room;
  const end = items.findIndex((item) => {
    left -= sizeOf(item);
    return left < 0;
  });
  return end === -1 ? items : items.slice(0, end);
}
