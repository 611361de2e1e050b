import { type Document, isAlias, isMap, isNode, isScalar, isSeq, LineCounter } from 'yaml';
import { z } from 'zod';
import { parseYaml } from '../../../base/config-files/yaml-document.ts';
import { parseSpan } from '../../../base/dates/moment.ts';
import { check, type Issue } from '../../../base/operations/validate.ts';
import { MioError, reasonOf } from '../../../contract/errors.ts';
import { complaint } from '../../../contract/field-problems.ts';
import { encoded, type Message, say, verbatim } from '../../../contract/message.ts';
import { type Declared, type Definition, type Path, refusalAt } from './definition.ts';

const MOST_ALIASES = 1000;

/** As in text copied from a web page: in the indentation, or after a key. It looks right, and YAML's error does not. */
const NO_BREAK_SPACE_AS_LAYOUT = /^ *(?:[\w.-]+:)?\u00a0/m;

/** Names the keys that would have been right. */
function keys<Shape extends z.ZodRawShape>(shape: Shape) {
  const known = Object.keys(shape);
  return z.strictObject(shape, {
    error: (issue) =>
      encoded(
        issue.code === 'unrecognized_keys'
          ? say('has no key "{key}". It takes: {known|, }', { key: issue.keys[0] ?? '', known })
          : say('takes keys: {known|, }', { known }),
      ),
  });
}

// Every scalar is read as text, so that `1.10` and `007` reach a process as they were written.
const text = () =>
  z.string({ error: ({ input }) => (input === undefined ? complaint('is required') : complaint('must be text')) });
const whole = (problem: string) => text().regex(/^\d+$/, problem).transform(Number);
const span = () =>
  text()
    .transform(parseSpan)
    .pipe(z.number(complaint('must be seconds, or a span such as 90s or 2m')));

const isOff = (value: unknown) => typeof value === 'string' && /^(?:false|no|off)$/i.test(value);
const inLowerCase = (value: unknown) => (typeof value === 'string' ? value.toLowerCase() : value);
const listOf = (value: unknown) => (typeof value === 'string' ? value.split(/[\s,]+/).filter(Boolean) : (value ?? []));

function processSchema() {
  const target = { port: text().optional(), url: text().optional() };
  const exit = z.literal('0', complaint('must be 0')).transform(() => 0 as const);
  const ready = keys({ ...target, line: text().optional(), exit: exit.optional(), timeout: span().optional() });
  const health = keys({
    ...target,
    interval: span().optional(),
    timeout: span().optional(),
    failures: whole(complaint('must be a whole number')).optional(),
  });
  const variables = z.record(z.string().regex(/^[\w.-]+$/), text().nullable(), {
    error: ({ code }) =>
      code === 'invalid_key' ? complaint('is no name for a variable') : complaint('takes NAME: value pairs'),
  });
  return keys({
    command: text().trim().min(1),
    cwd: text().default('.'),
    env: z.preprocess((value) => value || {}, variables),
    after: z.preprocess(listOf, z.array(text(), complaint('must be a list of names'))),
    port: text()
      .toLowerCase()
      .regex(/^(?:auto|\d+)$/, complaint('must be a number or "auto"'))
      .optional(),
    ready: ready.optional(),
    health: z.preprocess((value) => (isOff(value) ? null : value), health.nullish()),
    restart: z.preprocess(
      (value) => (isOff(value) ? 'no' : inLowerCase(value)),
      z.enum(['no', 'on-failure', 'always']).default('no'),
    ),
    match: text().optional(),
    tty: z.stringbool({ error: complaint('must be true or false') }).optional(),
    manual: z.stringbool({ error: complaint('must be true or false') }).default(false),
  });
}

function declared(name: string, entry: z.output<ReturnType<typeof processSchema>>): Declared {
  const { env, ready, health, port = ready?.port === 'auto' ? 'auto' : undefined } = entry;
  return {
    ...entry,
    name,
    env: Object.fromEntries(Object.entries(env).map(([variable, value]) => [variable, value ?? ''])),
    port: port === undefined || port === 'auto' ? port : Number(port),
    ready: ready && {
      port: ready.port,
      url: ready.url,
      line: ready.line,
      exit: ready.exit,
      timeoutSeconds: ready.timeout,
    },
    health:
      health === null
        ? false
        : health && {
            port: health.port,
            url: health.url,
            intervalSeconds: health.interval,
            timeoutSeconds: health.timeout,
            failures: health.failures,
          },
  };
}

/** Where the deepest key or item of `path` that the document has begins. */
function offsetOf(document: Document, path: Path): number {
  let node: unknown = document.contents;
  let offset = 0;
  for (const step of path) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find(({ key }) => isScalar(key) && key.value === step) : undefined;
    const item = isSeq(node) && typeof step === 'number' ? node.items[step] : undefined;
    const marked = pair?.key ?? item;
    if (!isNode(marked)) break;
    offset = marked.range?.[0] ?? offset;
    node = pair ? pair.value : item;
  }
  return offset;
}

function contentsOf(file: string, document: Document): unknown {
  try {
    return document.toJS({ maxAliasCount: MOST_ALIASES });
  } catch (error) {
    throw new MioError('config_invalid', say('{file}: {reason}', { file, reason: reasonOf(error) }));
  }
}

/** Keys that begin with `x-` hold what several processes share through anchors. */
function withoutExtensions(contents: unknown): unknown {
  if (typeof contents !== 'object' || Array.isArray(contents)) return contents;
  return Object.fromEntries(Object.entries(contents ?? {}).filter(([key]) => !key.startsWith('x-')));
}

export function parseMioYaml(file: string, source: string): Definition {
  const lineCounter = new LineCounter();
  const document = parseYaml(source, { schema: 'failsafe', merge: true, lineCounter });
  const refuse = (offset: number, problem: Message) => refusalAt(file, lineCounter.linePos(offset).line, problem);
  const disguised = source.search(NO_BREAK_SPACE_AS_LAYOUT);
  if (disguised >= 0) throw refuse(disguised, say('a no-break space stands where YAML needs a plain one.'));
  const [error] = document.errors;
  if (error) throw refuse(error.pos[0], verbatim(`${error.message}.`));

  const entry = z.preprocess((value) => (typeof value === 'string' ? { command: value } : value), processSchema());
  const schema = keys({ processes: z.record(z.string(), entry, complaint('must list processes by name')) });
  const parsed = check(schema, withoutExtensions(contentsOf(file, document)));
  if (parsed.issues) {
    // A misspelt key also leaves the right one missing, and is the better thing to report.
    const { issues } = parsed;
    const issue = issues.find(({ code }) => code === 'unrecognized_keys') ?? (issues[0] as Issue);
    const path = issue.code === 'unrecognized_keys' ? [...issue.path, issue.keys[0] ?? ''] : issue.path;
    const subject = issue.path.slice(issue.path.length > 1 ? 1 : 0).join('.') || say('the file');
    throw refuse(offsetOf(document, path), say('{subject} {problem}.', { subject, problem: issue.problem }));
  }
  return {
    file,
    isProcfile: false,
    processes: Object.entries(parsed.data.processes).map(([name, process]) => declared(name, process)),
    refusal: (path, problem) => refuse(offsetOf(document, ['processes', ...path]), problem),
  };
}
