// One shared note as a file. docs/sharing.md describes it.
import { stringify } from 'yaml';
import { withoutFrontMatter } from '../../base/markdown/front-matter.ts';
import { derivedId } from '../../base/system/ids.ts';
import { withoutHidden } from '../../base/system/text.ts';
import { MioError, reasonOf } from '../../contract/errors.ts';
import type { Message } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import { MAX_CONTENT } from '../note-files/follow.ts';

const MAX_ITEMS = 100;
const MAX_ITEM_LENGTH = 500;

export interface SharedNote {
  content: string;
  kind: string;
  tags: string[];
  paths: string[];
  cues: string[];
}

/** Kept in the `extra` of a note of the user's that was shared. */
export interface SharedAs {
  name: string;
  /** Of what was written, to tell whether others have changed it. */
  print: string;
}

export function printOf({ content, kind, tags, paths, cues }: SharedNote): string {
  return derivedId('print', JSON.stringify([content, kind, tags, paths, cues]));
}

export function noteAsFile({ content, kind, ...lists }: SharedNote): string {
  const filled = Object.entries(lists).filter(([, items]) => items.length > 0);
  return `---\n${stringify({ kind, ...Object.fromEntries(filled) }, { lineWidth: 0 })}---\n\n${content}\n`;
}

const refusal = (path: string, problem: Message) =>
  new MioError('invalid_input', say('{path} {problem}', { path, problem }));

function frontMatterOf(text: string, path: string): { fields: Map<string, unknown>; body: string } {
  try {
    const { fields, body, fault } = withoutFrontMatter(text);
    if (fault) throw new Error(fault);
    if (body === text && /^---[ \t]*\n[ \t]*(?:kind|tags|paths|cues) ?:/i.test(text))
      throw new MioError(
        'invalid_input',
        say('It must begin and end with a line of "---", and its names must start their lines'),
      );
    const named = Object.entries(fields).map(([name, value]) => [name.toLowerCase(), value] as const);
    return { fields: new Map(named), body: body.replace(/^---\s*\n---[ \t]*\n/, '') };
  } catch (error) {
    const hint = say('A value with "*" or ": " needs quotes.');
    throw refusal(
      path,
      say('has front matter that is not valid YAML ({reason}). {hint}', { reason: reasonOf(error), hint }),
    );
  }
}

/** A list may also be typed as one value, whose commas part it unless they belong to a glob. */
function listOf(fields: Map<string, unknown>, name: string, path: string): string[] {
  const value = fields.get(name) ?? [];
  const isParted = typeof value === 'string' && name !== 'cues';
  const items: unknown[] = isParted ? value.split(/[,，](?![^{]{0,500}})/) : [value].flat();
  if (items.some((item) => item !== null && typeof item === 'object'))
    throw refusal(path, say('has something other than text under "{name}". A value with ": " needs quotes.', { name }));
  const texts = items.map((item) => String(item ?? '').trim()).filter(Boolean);
  if (texts.length > MAX_ITEMS || texts.some(({ length }) => length > MAX_ITEM_LENGTH))
    throw refusal(
      path,
      say('has too much under "{name}": the limit is {limit} of {length} characters.', {
        name,
        limit: MAX_ITEMS,
        length: MAX_ITEM_LENGTH,
      }),
    );
  return texts;
}

/** `path` is for the errors. Characters that a reviewer cannot see are dropped. */
export function parseNoteFile(saved: string, path: string): SharedNote {
  const text = withoutHidden(saved).trimStart();
  if (/^<{7,}(?: |$)/m.test(text) && /^>{7,}(?: |$)/m.test(text))
    throw refusal(path, say('has the markers of a merge conflict.'));
  const { fields, body } = frontMatterOf(text, path);
  const lines = body.split('\n').map((line) => line.trimEnd());
  const content = lines.join('\n').trim();
  if (!content) throw refusal(path, say('has no text.'));
  if (content.length > MAX_CONTENT)
    throw refusal(path, say('has over {limit} characters, too many for a note.', { limit: MAX_CONTENT }));
  const kind = fields.get('kind') ?? '';
  if (typeof kind === 'object' || String(kind).length > 100) throw refusal(path, say('needs one word under "kind".'));
  return {
    content,
    kind: String(kind).trim().toLowerCase() || 'note',
    tags: listOf(fields, 'tags', path),
    paths: listOf(fields, 'paths', path),
    cues: listOf(fields, 'cues', path),
  };
}
