// Splits Markdown that people and agents keep notes in into statements that can stand alone.

import { fromMarkdown } from 'mdast-util-from-markdown';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { withoutFrontMatter } from './front-matter.ts';

type Block = ReturnType<typeof fromMarkdown>['children'][number];

export interface MarkdownFact {
  /** As written, without its bullet. */
  text: string;
  /** The headings above it, outermost first. */
  headings: string[];
}

/** Nothing inside a paragraph matters here, and pairing its stars and brackets takes quadratic time. */
const INLINE = ['attention', 'autolink', 'codeText', 'htmlText', 'labelStartImage', 'labelStartLink', 'labelEnd'];
const BLOCKS_ONLY = { extensions: [{ disable: { null: INLINE } }] };

/** The parser's time grows with the square of the list items and quotations. */
const MOST = { lines: 20_000, items: 5000 };
const ITEM_MARK = /[ \t]*(?:>|(?:[-*+]|\d{1,9}[.)])(?=[ \t]|$))/gy;

const OWN_BLOCK = /^[ \t]*<!--[ \t]*MIO_\w*BEGIN\b.*?(?:<!--[ \t]*MIO_\w*END\b.*?-->|(?![\s\S]))/gms;
const BULLET = /^(?:[-*+]|\d+[.)])[ \t]*/;
/** An index's entry, or a host's import of another file. */
const ONLY_POINTS = /^(?:\[[^\]\n]*\]\((?!\w+:)[^)\n]*\.md\)(?: *[:—–-][^\n]*)?|@\S+)$/;

function sourceOf(body: string, { position }: Pick<Block, 'position'>): string {
  return body.slice(position?.start.offset, position?.end.offset);
}

function itemText(source: string): string {
  const bullet = BULLET.exec(source)?.[0] ?? '';
  return source.slice(bullet.length).replaceAll(`\n${' '.repeat(bullet.length)}`, '\n');
}

function headingText(source: string): string {
  return source.replace(/^#+[ \t]*|[ \t]+#+$|\n[-=]+$/g, '').trim();
}

/** Code, steps in order, and whatever a colon announces mean little without the paragraph before them. */
function continues(block: Block, before: Block | undefined, body: string): boolean {
  if (before?.type !== 'paragraph') return false;
  const isAnnounced = /[:：]\**$/.test(sourceOf(body, before));
  return block.type === 'code' || (block.type === 'list' && block.ordered === true) || isAnnounced;
}

function checkSize(markdown: string): void {
  const lines = markdown.split('\n');
  const items = lines.reduce((sum, line) => sum + (line.match(ITEM_MARK)?.length ?? 0), 0);
  if (lines.length <= MOST.lines && items <= MOST.items) return;
  const problem = say('The file has over {lines|#} lines, or {items|#} list items and quoted lines. Split it.', MOST);
  throw new MioError('limit_exceeded', problem);
}

/** One fact for each paragraph and each item of a list. Mio's own blocks and comments are left out. */
export function factsIn(markdown: string): MarkdownFact[] {
  checkSize(markdown);
  const body = withoutFrontMatter(markdown).body.replace(OWN_BLOCK, '');
  const blocks = fromMarkdown(body, BLOCKS_ONLY).children;
  const facts: MarkdownFact[] = [];
  let above: { depth: number; text: string }[] = [];
  for (const [at, block] of blocks.entries()) {
    const source = sourceOf(body, block);
    const headings = above.map(({ text }) => text);
    const last = facts.at(-1);
    if (block.type === 'heading') {
      above = [...above.filter(({ depth }) => depth < block.depth), { depth: block.depth, text: headingText(source) }];
    } else if (block.type === 'definition' || source.startsWith('<!--')) continue;
    else if (last && continues(block, blocks[at - 1], body)) last.text += `\n${source}`;
    else if (block.type === 'list' && !block.ordered) {
      for (const item of block.children) facts.push({ text: itemText(sourceOf(body, item)), headings });
    } else if (block.type === 'list') {
      const isProcedure = /^(?:how to|steps?|setup|to )\b/i.test(headings.at(-1) ?? '');
      const texts = isProcedure ? [source] : block.children.map((item) => itemText(sourceOf(body, item)));
      for (const text of texts) facts.push({ text, headings });
    } else facts.push({ text: source, headings });
  }
  return facts.filter(({ text }) => /[\p{L}\p{N}]/u.test(text) && !ONLY_POINTS.test(text));
}

/** "Port 8025" needs its heading, unless that only says that notes follow. */
export function withSubject({ text, headings }: MarkdownFact): string {
  const subject = headings.at(-1)?.replace(/[:：]$/, '') ?? '';
  const saysNothing = /\b(?:notes?|memory|memories|facts|misc|general|readme)\b|\.md$/i.test(subject);
  return saysNothing || text.toLowerCase().includes(subject.toLowerCase()) ? text : `${subject}: ${text}`;
}
