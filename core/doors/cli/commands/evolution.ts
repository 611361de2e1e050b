import { type Command, Option } from 'commander';
import { plural } from '../../../base/system/text.ts';
import type { Period } from '../../../contract/insight-fields.ts';
import type { AuthorityPlan, Difference, MigrationPlan, MoveStatus } from '../../../contract/legacy.ts';
import type { Input } from '../../../contract/operations.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { paragraphs, showReport, showSuggestions } from '../insight-views.ts';
import { examples, toJson, toNumber } from '../options.ts';
import { plain, type Terminal } from '../terminal.ts';
import { periodOption } from './insights.ts';

const SHOWN = 20;

const bullets = (lines: string[]) => lines.map((line) => `- ${plain(line)}`).join('\n');

function showStatus(terminal: Terminal, status: MoveStatus): string {
  const { home, modules, problems, summary, unmatchedProjects } = status;
  if (!status.hasOldHome) return `${home} has no files of mio-agent-runtime.`;
  return paragraphs(
    terminal.table(
      ['RECORDS', 'OLD', 'SAME', 'EDITED SINCE', 'REMOVED SINCE', 'MISSING', 'CONFLICTS'],
      modules.map((kind) => [
        kind.name,
        kind.legacy,
        kind.unchanged,
        kind.edited,
        kind.removed,
        kind.toCreate,
        kind.conflicts,
      ]),
    ),
    bullets(problems.slice(0, SHOWN).map(({ file, line, message }) => `${file}:${line}: ${message}`)),
    problems.length > SHOWN && `${problems.length - SHOWN} more lines cannot be read. --json lists them.`,
    summary.toCreate > 0 && '"mio import" adds what is missing.',
    summary.conflicts > 0 && '"mio evolution migration plan" shows the conflicts.',
    status.healthy && 'Every old record is accounted for.',
    unmatchedProjects.length > 0 &&
      `Not matched to a folder yet ("mio projects merge ID FOLDER"):\n${bullets(unmatchedProjects.map(({ id, name }) => `${name} (${id})`))}`,
  );
}

function showDifferences(terminal: Terminal, diffs: Difference[]): string {
  if (diffs.length === 0) return 'They match.';
  const rows = diffs.map(({ path, legacy, modular }) => [path, JSON.stringify(legacy), JSON.stringify(modular)]);
  return terminal.table(['PATH', 'LEGACY', 'MODULAR'], rows);
}

function showMigration(terminal: Terminal, { ready, summary, conflicts, problems = [] }: MigrationPlan): string {
  const diffs = conflicts.flatMap(({ id, diffs }) => diffs.map((found) => ({ ...found, path: `${id} ${found.path}` })));
  return paragraphs(
    terminal.fields({ ready: ready ? 'yes' : 'no', ...summary }),
    diffs.length > 0 && showDifferences(terminal, diffs.slice(0, SHOWN)),
    problems.length > 0 && `${plural(problems.length, 'line')} cannot be read: see "mio evolution status".`,
  );
}

function showSteps({ blockers, actions }: Pick<AuthorityPlan, 'blockers' | 'actions'>, approved: boolean): string {
  return approved
    ? `Approved:\n${bullets(actions.map((action) => Object.values(action).join(' ')))}`
    : `Blocked:\n${bullets(blockers)}`;
}

function addSampleCommands(evolution: Command, cli: Cli): void {
  evolution
    .command('shadow')
    .description('log a comparison of two values')
    .command('record')
    .description('compare two JSON values; without them, the old files with the database')
    .option('--legacy <json>', 'the old value, or @FILE', toJson)
    .option('--modular <json>', 'the new value, or @FILE', toJson)
    .option('--label <text>', 'a name for the sample')
    .addOption(new Option('--input <json>').hideHelp())
    .action(async ({ input: _, ...options }: { input?: string }) => {
      const sample = await cli.invoke('evolution.shadow', { ...options, project: cli.scope().project });
      cli.print(sample, ({ diffs }) => showDifferences(cli.terminal, diffs));
    });

  evolution
    .command('dual-write')
    .description('log a comparison of two writes')
    .command('record')
    .description('compare two JSON results; without them, the old files with the database')
    .option('--legacy-result <json>', 'the old result, or @FILE', toJson)
    .option('--modular-result <json>', 'the new result, or @FILE', toJson)
    .addOption(new Option('--authoritative <side>', 'which one counts').choices(['legacy', 'modular']))
    .option('--label <text>', 'a name for the sample')
    .addOption(new Option('--record <json>').hideHelp())
    .action(async ({ record: _, ...options }: { record?: string }) => {
      const sample = await cli.invoke('evolution.dualWrite', { ...options, project: cli.scope().project });
      cli.print(sample, ({ shadow }) => showDifferences(cli.terminal, shadow.diffs));
    });
}

function addPlanCommands(evolution: Command, cli: Cli): void {
  const cutover = evolution.command('cutover').description('judge and preview a cutover');
  cutover
    .command('readiness')
    .description('judge the logged samples; without any, whether the old files are all in the database')
    .option('--min-shadow-runs <n>', 'samples needed (default: 5)', toNumber)
    .option('--max-mismatch-rate <share>', 'the rate named as a reason; any mismatch fails', toNumber)
    .action(async (options: object) => {
      const readiness = await cli.invoke('evolution.readiness', { ...options, project: cli.scope().project });
      cli.print(readiness, ({ status, reasons }) => paragraphs(`Readiness: ${status}`, bullets(reasons)));
    });
  cutover
    .command('apply')
    .description('preview a plan; nothing is ever applied')
    .requiredOption('--dry-run', 'required')
    .option('--plan <json>', 'the result of "authority plan", or @FILE', toJson)
    .action(async (options: Input<'evolution.cutover'>) => {
      const preview = await cli.invoke('evolution.cutover', { ...options, project: cli.scope().project });
      cli.print(preview, ({ status }) => paragraphs(showSteps(preview, status === 'ready'), 'Nothing was applied.'));
    });

  evolution
    .command('authority')
    .description('plan a cutover')
    .command('plan')
    .description('list the steps of a cutover, or what blocks it')
    .option('--readiness <json>', 'the result of "cutover readiness", or @FILE', toJson)
    .option('--from <side>', 'default: legacy')
    .option('--to <side>', 'default: modular')
    .action(async (options: object) => {
      const plan = await cli.invoke('evolution.authorityPlan', { ...options, project: cli.scope().project });
      cli.print(plan, ({ approved }) => showSteps(plan, approved));
    });

  evolution
    .command('migration')
    .description('compare records one by one')
    .command('plan')
    .description('join two JSON arrays by id; without them, the old files with the database')
    .option('--legacy-records <json>', 'the old records, or @FILE', toJson)
    .option('--modular-records <json>', 'the new records, or @FILE', toJson)
    .action(async (options: object) => {
      cli.print(await cli.invoke('evolution.migrationPlan', options), (plan) => showMigration(cli.terminal, plan));
    });
}

export const addEvolutionCommands: AddCommands = (program, cli) => {
  const evolution = program
    .command('evolution')
    .description('get reports and suggestions, and check that the move lost nothing')
    .addHelpText(
      'after',
      examples(
        'mio evolution suggest',
        'mio evolution status',
        `mio evolution shadow record --legacy '{"n":1}' --modular '{"n":2}'`,
      ),
    );

  evolution
    .command('report')
    .description('report on all agents: tasks, checks, reuse and memory')
    .addOption(periodOption())
    .action(async (options: { period?: Period }) => {
      cli.print(await cli.invoke('evolution.report', { ...options, ...cli.scope() }), (report) =>
        showReport(cli.terminal, report),
      );
    });

  evolution
    .command('suggest')
    .description('suggest things to do')
    .addOption(periodOption())
    .action(async (options: { period?: Period }) => {
      const result = await cli.invoke('evolution.suggest', { ...options, ...cli.scope() });
      cli.print(result, ({ suggestions }) => showSuggestions(cli.terminal, suggestions));
    });

  evolution
    .command('status')
    .description("compare mio-agent-runtime's files with the database")
    .action(async () => {
      cli.print(await cli.invoke('evolution.status', {}), (status) => showStatus(cli.terminal, status));
    });

  addSampleCommands(evolution, cli);
  addPlanCommands(evolution, cli);
};
