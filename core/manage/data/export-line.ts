import { z } from 'zod';
import { outcomeColumns } from '../../agents/outcomes/columns.ts';
import { spokenIn } from '../../agents/turns/rows.ts';
import { check, validate } from '../../base/operations/validate.ts';
import { markSchema } from '../../base/projects/portable.ts';
import { redact, redactParsed } from '../../base/redaction/redact.ts';
import type { Store } from '../../base/store/store.ts';
import { isObject } from '../../base/system/objects.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { PASSAGE_KINDS } from '../../contract/passages.ts';
import { settingsSchema } from '../../contract/settings.ts';
import { rivalsSchema, versionsSchema } from '../../memory/notes/versions.ts';
import { type SaidTerms, saidTerms } from '../../memory/terms/text.ts';
import { EXPORTED_TABLES, PORTABLE_SETTINGS, type Row } from './portable.ts';

/** What each column that holds JSON must hold, whichever its table. */
function jsonColumns(): Record<string, z.ZodType> {
  const words = z.array(z.string());
  const step = z.discriminatedUnion('type', [
    z.object({
      type: z.literal('command'),
      command: z.string(),
      exitCode: z.number().nullable(),
      error: z.string().optional(),
    }),
    z.object({ type: z.literal('edit'), path: z.string() }),
    z.object({ type: z.literal('tool-error'), tool: z.string(), error: z.string() }),
  ]);
  const lists = [
    'tags',
    'paths',
    'cues',
    'files',
    'event_types',
    'capabilities',
    'constraints',
    'source_ids',
    'former_remotes',
  ];
  const objects = ['extra', 'record'];
  return {
    ...Object.fromEntries(lists.map((name) => [name, words])),
    ...Object.fromEntries(objects.map((name) => [name, z.looseObject({})])),
    inherited: z.array(
      z.looseObject({
        from: z.string(),
        tags: words,
        paths: words,
        cues: words,
        kind: z.object({ own: z.string(), given: z.string() }).optional(),
      }),
    ),
    ...outcomeColumns(),
    versions: versionsSchema(),
    rivals: rivalsSchema(),
    twins: z.array(z.string().min(1).max(200)),
    mark: markSchema(),
    payload: z.unknown(),
    steps: z.array(step),
    passages: z.array(z.object({ kind: z.enum(PASSAGE_KINDS), text: z.string(), about: z.string().optional() })),
  };
}

let jsonNames: Set<string> | undefined;

/** `check` sees each column that holds JSON. */
export function redactedRow(row: Row, check?: (name: string, value: unknown) => void): Row {
  jsonNames ??= new Set(Object.keys(jsonColumns()));
  const redacted = { ...row };
  for (const name in row) {
    const field = row[name];
    if (field === null || !jsonNames.has(name)) {
      if (typeof field === 'string') redacted[name] = redact(field);
      continue;
    }
    const value: unknown = JSON.parse(String(field));
    check?.(name, value);
    // Versions are hashes alone, which could be taken for keys.
    if (name !== 'versions' && field !== '[]') redacted[name] = JSON.stringify(redactParsed(value));
  }
  return redacted;
}

const LAST_TIME = 8.64e15;

const isField = (value: unknown) =>
  typeof value === 'string' || value === null || (Number.isInteger(value) && Math.abs(Number(value)) <= LAST_TIME);

/** One check, since `z.record` takes as long as storing the row does. */
export const rowSchema = () =>
  z.custom<Row>().check(({ value, issues }) => {
    if (!isObject(value)) issues.push({ code: 'invalid_type', expected: 'record', input: value });
    else
      for (const name in value) if (!isField(value[name])) issues.push({ code: 'custom', path: [name], input: value });
  });

/** By table, the fields that its lines may have. */
export type Columns = Map<string, Set<string>>;

export function exportedColumns(store: Store): Columns {
  const own = (table: string) => new Set(store.columns(table).filter((name) => name !== 'seq'));
  const columns = new Map(EXPORTED_TABLES.map((table) => [table, own(table)]));
  return columns.set('forgotten', new Set(['type', 'id', 'at']));
}

/** Returns a function that checks one parsed line of an export, and gives its row, redacted. */
export function exportLineReader(columns: Columns): (line: unknown) => { table: string; row: Row } {
  const shape = z.object({ table: z.enum([...columns.keys()]), row: rowSchema() });
  const json = new Map(Object.entries(jsonColumns()).map(([name, schema]) => [name, z.object({ [name]: schema })]));
  const settings = settingsSchema().partial();
  const mayBeEmpty = new Set([...json].flatMap(([name, schema]) => (check(schema, { [name]: [] }).issues ? [] : name)));

  function checkJson(name: string, value: unknown): void {
    if (Array.isArray(value) && value.length === 0 && mayBeEmpty.has(name)) return;
    validate(json.get(name) ?? z.never(), { [name]: value });
  }

  return (line) => {
    const { table, row } = validate(shape, line);
    const unknown = Object.keys(row).find((name) => !columns.get(table)?.has(name));
    if (unknown) throw new MioError('invalid_input', say('{table} has no field "{unknown}".', { table, unknown }));
    if (table === 'settings') {
      validate(settings, { [validate(z.enum(PORTABLE_SETTINGS), row.name)]: JSON.parse(String(row.value)) });
      return { table, row };
    }
    return { table, row: redactedRow(row, checkJson) };
  };
}

/** Making a turn's search terms is the longest part of taking it in, so it is done outside the write lock. */
export function termsOfTurn(row: Row): SaidTerms {
  const [prompt, answer, passages] = [String(row.prompt), String(row.answer), String(row.passages ?? '[]')];
  const host_title = row.host_title ? String(row.host_title) : null;
  return saidTerms(spokenIn({ prompt, answer, passages, host_title }));
}
