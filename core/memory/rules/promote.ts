// Adds a rule to the file in which its project instructs agents.
import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { safeDiff } from '../../base/config-files/diff.ts';
import { lineEnding } from '../../base/config-files/syntax.ts';
import {
  bytesOf,
  checkTakesBlock,
  NEW_FILE,
  readable,
  readRulesFile,
  spliceable,
} from '../../base/config-files/text-file.ts';
import { checkWritable, writeFile } from '../../base/config-files/write-file.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { oneLine, withoutHidden } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import type { Promotion } from '../../contract/learning.ts';
import { say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { requireNote } from '../notes/changes.ts';
import type { NoteRow } from '../notes/rows.ts';
import { projectRoots } from '../search/freshness.ts';

const HEADING = '## Rules';
const FENCE_OR_HEADING = /^(```|~~~).*?^\1|^## Rules[ \t]*$(?:[ \t]*\r?\n)*/gims;

/** The caller's own checkout of the rule's project, if they are in one. */
function rootFor(call: Call, note: NoteRow): string {
  const here = scopedProject(call, {});
  const isHere = note.project_id === null || here?.id === note.project_id;
  const roots = isHere ? [here?.root] : projectRoots(call.mio.store, note.project_id);
  const root = roots.find((folder) => folder && existsSync(folder));
  if (root) return root;
  throw new MioError(
    'not_found',
    say('{id} has no project folder on this machine. Run this in the repository that should get it.', { id: note.id }),
  );
}

/** Most hosts read AGENTS.md, so CLAUDE.md is taken only where it is the project's one file. */
function defaultFile(root: string): string {
  return existsSync(join(root, 'CLAUDE.md')) && !existsSync(join(root, 'AGENTS.md')) ? 'CLAUDE.md' : 'AGENTS.md';
}

/** The heading's line with the blank ones after it. One in a block of code is an example. */
function headingIn(text: string): RegExpExecArray | undefined {
  return text.matchAll(FENCE_OR_HEADING).find(([, fence]) => !fence);
}

/** Directly under the heading, which is added at the end if the file has none. A list further down may be about something else. */
function withItem(text: string, item: string): string {
  const eol = lineEnding(text);
  const heading = headingIn(text);
  if (!heading) {
    const gap = text === '' ? '' : text.endsWith('\n') ? eol : eol + eol;
    return `${text}${gap}${HEADING}${eol}${eol}${item}${eol}`;
  }
  const at = heading.index + heading[0].length;
  const [before, after] = [text.slice(0, at), text.slice(at)];
  if (/^[-*] /.test(after)) return `${before}${item}${eol}${after}`;
  const gap = /\n\s*\n$/.test(heading[0]) ? '' : before.endsWith('\n') ? eol : eol + eol;
  return `${before}${gap}${item}${eol}${after && eol}${after}`;
}

export function promoteRule({ id, file: name, dryRun }: ParsedInput<'learn.promote'>, call: Call): Promotion {
  const note = requireNote(call.mio.store, id);
  if (note.superseded_by)
    throw new MioError(
      'conflict',
      say('{id} was superseded by {supersededBy}.', { id, supersededBy: note.superseded_by }),
    );
  const root = rootFor(call, note);
  const path = join(root, name ?? defaultFile(root));
  const file = readRulesFile(path) ?? NEW_FILE;
  checkTakesBlock(path, file);
  const item = spliceable(`- ${oneLine(withoutHidden(note.content)).replaceAll('<!--', '<! --')}`, file);
  if (file.text.split(/\r?\n/).includes(item)) return { path, diff: '', written: false };
  const text = withItem(file.text, item);
  checkWritable(path);
  if (!dryRun) writeFile(call.mio.machine, path, bytesOf({ ...file, text }));
  return { path, diff: safeDiff(basename(path), readable(file.text, file), readable(text, file)), written: !dryRun };
}
