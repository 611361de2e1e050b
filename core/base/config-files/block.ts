import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { lineEnding, lineNumber, removeParagraph, splice } from './syntax.ts';

/** A stretch of a Markdown file between the lines `<!-- NAME_BEGIN -->` and `<!-- NAME_END -->`. */
interface Block {
  file: string;
  name: string;
}

function locate(text: string, { file, name }: Block): { from: number; to: number } | undefined {
  const marker = new RegExp(`^[ \\t]*<!--[ \\t]*${name}_(BEGIN|END)\\b.*?-->[ \\t]*$`, 'gm');
  const [begin, end] = text.matchAll(marker);
  if (!begin) return undefined;
  // Guessing where the block ends could take the user's own rules with it.
  if (begin[1] !== 'BEGIN' || end?.[1] !== 'END') {
    throw new MioError(
      'config_invalid',
      say(
        '{file} has a {name} marker without its partner at line {line}. Mio left it as it is: delete that line and try again.',
        { file, name, line: lineNumber(text, begin.index) },
      ),
    );
  }
  return { from: begin.index, to: end.index + end[0].length };
}

/** A new block always ends in a line break, so that what is appended to the file later cannot join its marker. */
export function withBlock(text: string, block: Block, body: string): string {
  const lines = [`<!-- ${block.name}_BEGIN -->`, ...body.trimEnd().split('\n'), `<!-- ${block.name}_END -->`];
  const span = locate(text, block);
  const eol = lineEnding(text);
  if (!span) return (text && text + eol) + lines.join(eol) + eol;
  const isCurrent = text.slice(span.from, span.to).replace(/\r\n?/g, '\n') === lines.join('\n');
  return isCurrent ? text : splice(text, span.from, span.to, lines.join(eol));
}

export function withoutBlock(text: string, block: Block): string {
  const span = locate(text, block);
  if (!span) return text;
  const above = text.slice(0, span.from);
  // With no blank line above it, the last block was added to a text that had no final line break.
  const endedTheLine = /[^\r\n](\r\n?|\n)$/.test(above) && /^(\r\n?|\n)$/.test(text.slice(span.to));
  return endedTheLine
    ? above.replace(/(\r\n?|\n)$/, '')
    : withoutBlock(removeParagraph(text, span.from, span.to), block);
}
