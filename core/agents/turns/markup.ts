// Found with indexOf, since a lazy pattern takes quadratic time on a line full of opening tags.

/** Removes each stretch from `open` through `close`. An `open` that is never closed stays, being only a mention. */
function withoutStretches(text: string, open: string, close: string): string {
  let kept = '';
  let from = 0;
  for (let start = text.indexOf(open); start >= 0; start = text.indexOf(open, from)) {
    const end = text.indexOf(close, start + open.length);
    if (end < 0) break;
    kept += text.slice(from, start);
    from = end + close.length;
  }
  return kept + text.slice(from);
}

export function withoutElements(text: string, ...tags: string[]): string {
  return tags.reduce((rest, tag) => {
    const close = `</${tag}>`;
    return withoutStretches(withoutStretches(rest, `<${tag}>`, close), `<${tag} `, close);
  }, text);
}

/** What the last such element holds. */
export function elementText(text: string, tag: string): string | undefined {
  const end = text.lastIndexOf(`</${tag}>`);
  const start = end < 0 ? -1 : text.lastIndexOf(`<${tag}>`, end);
  return start < 0 ? undefined : text.slice(start + tag.length + 2, end);
}

export const WAKE_MARK = '[Mio]';

const WAKE_END = /\(Automatic message wake_[0-9a-f]{12}\.\)/g;

/** A person may well begin a message with the mark, so only its closing line makes a text one of Mio's wakes. */
export function withoutWakes(text: string): string {
  let kept = '';
  let from = 0;
  for (const { 0: ending, index } of text.includes(WAKE_MARK) ? text.matchAll(WAKE_END) : []) {
    const start = text.slice(from, index).lastIndexOf(`${WAKE_MARK} `);
    const opening = text.slice(from, index).search(/^\[Mio\] /m);
    kept += text.slice(from, start < 0 ? index : from + (opening < 0 ? start : opening));
    from = index + ending.length;
  }
  return kept + text.slice(from);
}

/** Without the context that Mio injected and the block that it wrote back. */
export function withoutOwnText(text: string): string {
  if (!text.includes('mio-context') && !text.includes('MIO_CONTEXT_')) return text;
  // Gemini escapes the angle brackets in what a hook prints.
  const rest = withoutStretches(withoutElements(text, 'mio-context'), '&lt;mio-context', '&lt;/mio-context&gt;');
  const fenced = rest.replace(/<!-- ?(MIO_CONTEXT_(?:BEGIN|END))[^<>]{0,300}-->/g, '$1');
  return withoutStretches(fenced, 'MIO_CONTEXT_BEGIN', 'MIO_CONTEXT_END');
}
