import { plural } from '../../../base/system/text.ts';
import type { OpenedRecord, RecordType, SearchResult } from '../../../contract/memory.ts';
import type { TurnStep } from '../../../contract/turns.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { collect, examples, toNumber } from '../options.ts';
import { plain, relativeTime } from '../terminal.ts';
import { failureMark, productLines } from '../turn-products.ts';
import { describeEvidence } from './learn-review.ts';
import { describePassages } from './passages.ts';

interface SearchOptions {
  limit?: number;
  offset?: number;
  type?: RecordType[];
  kind?: string;
  tag?: string[];
  host?: string;
  since?: string;
  until?: string;
  scope?: 'project' | 'global';
  pinned?: boolean;
  archived?: boolean;
}

export function describeResult({ terminal, mio }: Cli, result: SearchResult): string {
  const { content, highlights = [] } = result;
  const facts = [
    result.kind ?? result.type,
    result.project ?? (result.type === 'note' && 'global'),
    result.branch,
    result.host,
    relativeTime(result.timestamp, mio.machine.now()),
    ...(result.tags ?? []).map((tag) => `#${tag}`),
    result.verification && result.verification !== 'unchecked' && `checks ${result.verification}`,
  ];
  const marks = [
    result.repository && "the repository's",
    result.pinned && 'pinned',
    result.archived && 'archived',
    result.supersededBy && `superseded by ${result.supersededBy}`,
    result.outdatedBy && `probably outdated by ${result.outdatedBy}`,
    result.changedFiles && `changed since: ${result.changedFiles.join(', ')}`,
  ];
  const list = (items: unknown[]) => plain(items.filter(Boolean).join(' · '));
  const heading = [terminal.style('cyan', plain(result.id)), terminal.style('dim', list(facts))];
  if (list(marks)) heading.push(terminal.style('yellow', list(marks)));
  const marked = highlights.map(
    ([start, end], at) =>
      plain(content.slice(highlights[at - 1]?.[1] ?? 0, start)) + terminal.style('bold', content.slice(start, end)),
  );
  const body = marked.join('') + plain(content.slice(highlights.at(-1)?.[1] ?? 0));
  return `${heading.join('  ')}\n${body.replace(/^/gm, '  ')}`;
}

function describeSteps(steps: TurnStep[]): string {
  return steps
    .map((step) => {
      if (step.type === 'edit') return `edited ${step.path}`;
      const action = step.type === 'command' ? `$ ${step.command}${failureMark(step)}` : `${step.tool} failed`;
      return step.error ? `${action}\n${step.error.replace(/^/gm, '    ')}` : action;
    })
    .join('\n');
}

function describeRecord({ terminal }: Cli, record: OpenedRecord): string {
  if (record.type === 'session') {
    const rows = record.turns.map(({ id, startedAt, outcome, title }) => [id, startedAt, outcome, title]);
    return terminal.table(['TURN', 'STARTED', 'OUTCOME', 'TITLE'], rows);
  }
  const list = (items: string[]) => items.join(', ') || null;
  const page = (fields: Record<string, string | null>, ...texts: string[]) =>
    [
      terminal.fields({ ...fields, 'Changed since': list(record.changedFiles) }),
      ...texts.filter(Boolean).map(plain),
    ].join('\n\n');
  const source = record.type === 'note' ? record.note : record.type === 'turn' ? record.turn : record.fix;
  const origin = {
    Project: source.project,
    Branch: source.branch,
    Host: source.host,
    Session: source.sessionId,
    Machine: 'machine' in source ? (source.machine ?? null) : null,
  };
  if (record.type === 'fix') {
    const { fix, pitfall } = record;
    const { workaround, sessions, given } = pitfall;
    return page(
      {
        ...origin,
        Fixed: fix.timestamp,
        Turn: fix.turnId,
        Workaround: workaround && `${workaround.plain} → ${workaround.instead}`,
        'Met in': plural(sessions, 'session'),
        'Given to': plural(given, 'session'),
      },
      `$ ${fix.command}\n${fix.error}`,
      `The agent ${fix.summary}`,
      fix.steps.length > 0 ? `Passed after:\n${describeSteps(fix.steps)}` : '',
    );
  }
  if (record.type === 'turn') {
    const { turn, previous, next } = record;
    const fields = {
      ...origin,
      Started: turn.startedAt,
      Title: turn.hostTitle,
      From: turn.origin === 'user' ? null : turn.origin,
      Outcome: turn.undone ? `${turn.outcome}, then undone` : turn.outcome,
      Checks: turn.verification,
      Previous: previous,
      Next: next,
    };
    return page(
      fields,
      ...describePassages(turn),
      describeSteps(turn.steps),
      productLines(turn).join('\n'),
      turn.answer,
    );
  }
  const { note } = record;
  const fields = {
    Kind: [note.kind, note.repository && "the repository's", note.pinned && 'pinned', note.archived && 'archived']
      .filter(Boolean)
      .join(', '),
    ...origin,
    Project: note.project ?? 'global',
    Written: note.timestamp,
    From: note.file ?? null,
    Tags: list(note.tags),
    Paths: list(note.paths),
    Cues: note.cues.join('; ') || null,
    Supersedes: list(record.supersedes),
    'Superseded by': note.supersededBy,
  };
  const evidence = record.evidence.length > 0 ? `\n\nYou said:\n${describeEvidence(record.evidence)}` : '';
  const others = (note.otherTexts ?? []).map((text) => `\n\nAlso edited elsewhere, to:\n${plain(text)}`);
  return page(fields, note.content) + others.join('') + evidence;
}

export const addSearchCommands: AddCommands = (program, cli) => {
  program
    .command('search [text...]')
    .description('search notes, past turns and fixes; without text, list the newest')
    .option('--limit <n>', 'how many results (default: 10)', toNumber)
    .option('--offset <n>', 'how many to skip', toNumber)
    .option('--type <type>', 'note, turn or fix (repeatable)', collect)
    .option('--kind <kind>', 'only notes of this kind')
    .option('--tag <tag>', 'only notes with this tag (repeatable)', collect)
    .option('--host <host>', 'only what this agent recorded')
    .option('--since <time>', 'a date, an age such as 7d, or words such as "last week"')
    .option('--until <time>', 'likewise')
    .option('--scope <scope>', '"project" leaves out global notes; "global" has only them')
    .option('--pinned', 'only pinned notes')
    .option('--archived', 'only archived notes')
    .allowUnknownOption()
    .addHelpText(
      'after',
      examples(
        'mio search why did we move the queue to SQS',
        'mio search --force-with-lease',
        'mio search --all --type fix "EADDRINUSE"',
        'mio search -- --limit          (after "--", everything is text)',
      ),
    )
    .action(async (words: string[], { type, tag, ...options }: SearchOptions) => {
      const query = words.join(' ');
      const input = { ...cli.scope(), ...options, query, types: type, tags: tag, highlight: !cli.json() };
      const elsewhere = cli.scope().all ? '' : ' "--all" searches every project.';
      cli.print(
        await cli.invoke('memory.search', input),
        ({ results }) =>
          results.map((result) => describeResult(cli, result)).join('\n\n') || `Nothing found.${elsewhere}`,
      );
    });

  program
    .command('show <id>')
    .description('show a note, turn, fix or session in full')
    .addHelpText('after', examples('mio show mem_3f2a9c1d07be'))
    .action(async (id: string) => {
      cli.print(await cli.invoke('memory.get', { id, limit: 1000 }), (record) => describeRecord(cli, record));
    });
};
