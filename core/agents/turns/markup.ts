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

/** Without the context that Mio injected and the block that it wrote back. */
export function withoutOwnText(text: string): string {
  if (!text.includes('mio-context') && !text.includes('MIO_CONTEXT_')) return text;
  // Gemini escapes the angle brackets in what a hook prints.
  const rest = withoutStretches(withoutElements(text, 'mio-context'), '&lt;mio-context', '&lt;/mio-context&gt;');
  const fenced = rest.replace(/<!-- ?(MIO_CONTEXT_(?:BEGIN|END))[^<>]{0,300}-->/g, '$1');
  return withoutStretches(fenced, 'MIO_CONTEXT_BEGIN', 'MIO_CONTEXT_END');
}
