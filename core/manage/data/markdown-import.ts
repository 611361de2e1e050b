// Reads what markdown.ts writes.
import { readFileSync, statSync } from 'node:fs';
import type { Call } from '../../base/operations/handlers.ts';
import { listProjects } from '../../base/projects/catalog.ts';
import { namedProjectId } from '../../base/projects/named.ts';
import { resolveProject, scopedProject } from '../../base/projects/scope.ts';
import { redact } from '../../base/redaction/redact.ts';
import { decodeText } from '../../base/system/decode.ts';
import { newId } from '../../base/system/ids.ts';
import { readTombstones } from '../../base/tombstones/tombstones.ts';
import type { ImportReport } from '../../contract/data.ts';
import { MioError, reasonOf } from '../../contract/errors.ts';
import { HOST_NAMES, hostLabel } from '../../contract/host-names.ts';
import type { Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { importMarkdown } from '../../memory/note-files/import.ts';
import { storedCues, storedKind, storedPaths, storedTags } from '../../memory/notes/fields.ts';
import { breakRing, keptId } from '../../memory/notes/meeting.ts';
import { findDuplicate } from '../../memory/notes/record.ts';
import { isRepositoryNote, noteRow } from '../../memory/notes/rows.ts';
import { adoptNote } from '../../memory/notes/writes.ts';
import { inSlices, type Steps } from './give-way.ts';
import { GLOBAL_HEADING, MARKDOWN_TITLE } from './markdown.ts';
import { isFaultOfLine } from './read-lines.ts';

const MAX_BYTES = 32 * 1024 * 1024;
const MAX_CONTENT = 100_000;
const MAX_PROBLEMS_LISTED = 100;
const CODE_SPAN = /(?<!`)(`+)(?!`)(.+?)(?<!`)\1(?!`)/g;

type Input = Pick<ParsedInput<'data.import'>, 'scope' | 'project'>;

interface Entry {
  line: number;
  /** The heading above it, as written. */
  place: string;
  heading: string;
  quote: string[];
  /** The lines outside the quotation, of which an export has one. */
  others: string[];
}

function entriesIn(text: string): Entry[] {
  const entries: Entry[] = [];
  let place = GLOBAL_HEADING;
  for (const [at, line] of text.split(/\r\n?|\n/).entries()) {
    const entry = entries.at(-1);
    if (line.startsWith('## ')) place = line.slice(3).trim();
    else if (line.startsWith('### '))
      entries.push({ line: at + 1, place, heading: line.slice(4), quote: [], others: [] });
    else if (line.startsWith('>')) entry?.quote.push(line.replace(/^> ?/, ''));
    else if (line.trim()) entry?.others.push(line.trim());
  }
  return entries;
}

const withoutCode = (text: string) => text.replace(CODE_SPAN, (_, __, code: string) => code.trim()).trim();

function splitOutsideCode(text: string, separator: string): string[] {
  const masked = text.replace(CODE_SPAN, (span) => '`'.repeat(span.length));
  let start = 0;
  return masked.split(separator).map(({ length }) => {
    const part = text.slice(start, start + length);
    start += length + separator.length;
    return part;
  });
}

function contentOf({ quote }: Entry): string {
  const isFenced = quote.length > 2 && /^`{3,}\s*$/.test(quote[0] ?? '') && quote.at(-1)?.trim() === quote[0]?.trim();
  const content = (isFenced ? quote.slice(1, -1) : quote).join('\n').trim();
  if (!content)
    throw new MioError('invalid_input', say('This note has no quoted text. Its lines must start with ">".'));
  if (content.length > MAX_CONTENT)
    throw new MioError('limit_exceeded', say('This note has over {limit} characters.', { limit: MAX_CONTENT }));
  return redact(content);
}

function columnsOf(entry: Entry, now: number) {
  const [first = '', ...facts] = splitOutsideCode(entry.others[0] ?? '', ' · ');
  const hasId = /^[\w.:-]{1,200}$/.test(withoutCode(first));
  if (entry.others.length > 1 || (first && !hasId))
    throw new MioError(
      'invalid_input',
      say('This note has text outside its quotation. Start each of its lines with ">".'),
    );
  const fact = (label: string) => facts.find((each) => each.startsWith(label))?.slice(label.length) ?? '';
  const list = (label: string, separator: string) =>
    splitOutsideCode(fact(label), separator).map(withoutCode).filter(Boolean);
  const [, day = '', kind = ''] = /^(\d{4}-\d\d-\d\d)?(.*)$/.exec(entry.heading.trim()) ?? [];
  const time = Math.min(Date.parse(`${day}T12:00Z`) || now, now);
  return {
    id: hasId && !isRepositoryNote(withoutCode(first)) ? withoutCode(first) : newId('mem'),
    content: contentOf(entry),
    kind: storedKind(withoutCode(kind) || 'note'),
    tags: storedTags(list('tags: ', ', ')),
    paths: storedPaths(list('paths: ', ', '), null),
    cues: storedCues(list('cues: ', '; ')),
    host: HOST_NAMES.find((name) => hostLabel(name) === facts[0]) ?? null,
    branch: redact(withoutCode(fact('branch '))) || null,
    pinned: Number(facts.includes('pinned')),
    archived_at: facts.includes('archived') ? time : null,
    superseded_by: withoutCode(fact('superseded by ')) || null,
    created_at: time,
    updated_at: time,
  };
}

/** The file has only names. One that fits no single project here gets a project without a folder. */
function projectFor(heading: string, { scope, project }: Input, call: Call): string | null {
  if (heading === GLOBAL_HEADING || scope === 'global') return null;
  if (project) return resolveProject(call, project).id;
  const name = withoutCode(heading);
  if (scopedProject(call, {})?.name === name) return resolveProject(call).id;
  const [only, another] = listProjects(call.mio.store).filter((known) => known.name === name);
  return only && !another ? only.id : namedProjectId(call.mio, name);
}

async function importEntries(
  path: string,
  entries: Entry[],
  input: Input,
  call: Call,
): Promise<Unworded<ImportReport>> {
  const { mio } = call;
  const { store, machine } = mio;
  const report: Unworded<ImportReport> = { imported: 0, skipped: 0, problems: [] };
  const projects = new Map<string, string | null>();

  function take(entry: Entry): boolean {
    const note = columnsOf(entry, machine.now());
    const { id, created_at: time } = note;
    const { covers } = readTombstones(machine);
    if (noteRow(store, keptId(store, id)) || covers({ id, time })) return false;
    const projectId = projects.get(entry.place) ?? projectFor(entry.place, input, call);
    projects.set(entry.place, projectId);
    if (covers({ id, projectId, time }) || findDuplicate(store, note.content, projectId, [])) return false;
    adoptNote(mio, { ...note, project_id: projectId });
    breakRing(mio, id);
    return true;
  }

  function* taking(): Steps {
    for (const entry of entries) {
      try {
        report[take(entry) ? 'imported' : 'skipped']++;
      } catch (error) {
        if (!isFaultOfLine(error)) throw error;
        report.skipped++;
        if (report.problems.length < MAX_PROBLEMS_LISTED)
          report.problems.push({ file: path, line: entry.line, message: reasonOf(error) });
      }
      yield;
    }
  }

  await inSlices(mio, ['memory'], taking());
  return report;
}

/** Mio's own export comes back note for note. Any other file gives a note for each paragraph. */
export async function importMarkdownFile(path: string, input: Input, call: Call): Promise<Unworded<ImportReport>> {
  if (statSync(path).size > MAX_BYTES)
    throw new MioError('limit_exceeded', say('{path} is over 32 MB. Split it.', { path }));
  const text = decodeText(readFileSync(path), path);
  if (!text.trimStart().startsWith(MARKDOWN_TITLE)) return importMarkdown(path, input, call);
  return importEntries(path, entriesIn(text), input, call);
}
