import { Command } from 'commander';
import { VERSION } from '../../base/system/version.ts';
import { MioError } from '../../contract/errors.ts';
import { verbatim } from '../../contract/message.ts';
import type { AddCommands, Cli } from './cli.ts';
import { addContinueCommand } from './commands/continue.ts';
import { addDataCommands } from './commands/data.ts';
import { addHostCommands } from './commands/hosts.ts';
import { addInsightCommands } from './commands/insights.ts';
import { addJobCommands } from './commands/jobs.ts';
import { addLearnCommands } from './commands/learn.ts';
import { addLegacyCommands } from './commands/legacy.ts';
import { addModelCommands } from './commands/model.ts';
import { addNoteCommands } from './commands/notes.ts';
import { addObserverCommands } from './commands/observer.ts';
import { addPackageCommands } from './commands/package.ts';
import { addProjectCommands } from './commands/projects.ts';
import { addRecallCommands } from './commands/recall.ts';
import { addRecapCommands } from './commands/recap.ts';
import { addRuntimeCommands } from './commands/runtime.ts';
import { addSearchCommands } from './commands/search.ts';
import { addSettingsCommands } from './commands/settings.ts';
import { addShareCommands } from './commands/share.ts';
import { addStackCommands } from './commands/stacks.ts';
import { addSyncCommands } from './commands/sync.ts';
import { addWakeCommands } from './commands/wakes.ts';
import { addWatchCommands } from './commands/watches.ts';
import { commonExamples } from './examples.ts';
import { examples } from './options.ts';

/** The commands that one function adds. Naming it only inside `load` keeps its module from loading with this one. */
type Part = [commands: string, load: () => AddCommands];

export const GROUPS: Record<string, Part[]> = {
  'Set up:': [
    ['init status agents install uninstall doctor', () => addHostCommands],
    ['model', () => addModelCommands],
  ],
  'Memory:': [
    ['search show', () => addSearchCommands],
    ['remember note', () => addNoteCommands],
    ['learn', () => addLearnCommands],
    ['share', () => addShareCommands],
    ['injections policy', () => addRecallCommands],
    ['observe turns sessions', () => addObserverCommands],
    ['projects', () => addProjectCommands],
  ],
  'Jobs and watches:': [
    ['run ps logs stop restart attach send approvals audit', () => addJobCommands],
    ['up down stacks', () => addStackCommands],
    ['watch wait events episodes', () => addWatchCommands],
  ],
  'Sessions:': [
    ['recap why', () => addRecapCommands],
    ['continue', () => addContinueCommand],
    ['board handoff loop goal wake', () => addWakeCommands],
  ],
  'Insights:': [['stats diff errors task agent experience idea', () => addInsightCommands]],
  'Your data:': [
    ['forget export import backup restore', () => addDataCommands],
    ['sync', () => addSyncCommands],
    ['memory observer evolution phase0', () => addLegacyCommands],
  ],
  'Mio itself:': [
    ['settings config pause resume', () => addSettingsCommands],
    ['runtime dashboard mcp hook', () => addRuntimeCommands],
    // Not `completion`, which needs every command.
    ['upgrade path', () => addPackageCommands],
  ],
};

/** Otherwise `mio run node --version` would print Mio's version, and seem to have run. */
function refuseBesideCommand(): void {
  if (process.argv.slice(2).every((word) => word.startsWith('-'))) return;
  throw new MioError('usage', verbatim('--version stands alone. Put "--" before words that are not meant for Mio.'));
}

export function createProgram(): Command {
  return new Command('mio')
    .description('One local memory for every coding agent, and a supervisor for the jobs they leave running.')
    .on('option:version', refuseBesideCommand)
    .version(VERSION, '--version')
    .option('--json', 'print one JSON object')
    .option('--project <dir-or-name>', "act on this project instead of the current folder's")
    .option('--all', 'act on every project')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: () => {} })
    .exitOverride()
    .addHelpText('afterAll', (context) => commonExamples(context))
    .addHelpText(
      'after',
      examples(
        'mio install claude-code',
        'mio search "why did we move the queue to SQS"',
        'mio run --background --match "error" -- npm run dev',
      ),
    );
}

/** Where `words` begin with a command, only its part is added. */
export function addCommands(program: Command, cli: Cli, words: string[] = []): void {
  const name = words.find((word) => word !== '--json' && word !== '--all') ?? '';
  const own = Object.values(GROUPS)
    .flat()
    .find(([commands]) => commands.split(' ').includes(name));
  for (const [heading, parts] of Object.entries(own ? { 'Commands:': [own] } : GROUPS)) {
    program.commandsGroup(heading);
    for (const [, load] of parts) load()(program, cli);
  }
}
