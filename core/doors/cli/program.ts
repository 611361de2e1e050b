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
import { addLegacyCommands } from './commands/legacy.ts';
import { addMemoryCommands } from './commands/memory.ts';
import { addModelCommands } from './commands/model.ts';
import { addObserverCommands } from './commands/observer.ts';
import { addPackageCommands } from './commands/package.ts';
import { addProjectCommands } from './commands/projects.ts';
import { addRecapCommands } from './commands/recap.ts';
import { addRuntimeCommands } from './commands/runtime.ts';
import { addSettingsCommands } from './commands/settings.ts';
import { addStackCommands } from './commands/stacks.ts';
import { addSyncCommands } from './commands/sync.ts';
import { addWakeCommands } from './commands/wakes.ts';
import { addWatchCommands } from './commands/watches.ts';
import { examples } from './options.ts';

const GROUPS: Record<string, AddCommands[]> = {
  'Set up:': [addHostCommands, addModelCommands],
  'Memory:': [addMemoryCommands, addObserverCommands, addProjectCommands],
  'Jobs and watches:': [addJobCommands, addStackCommands, addWatchCommands],
  'Sessions:': [addRecapCommands, addContinueCommand, addWakeCommands],
  'Insights:': [addInsightCommands],
  'Your data:': [addDataCommands, addSyncCommands, addLegacyCommands],
  'Mio itself:': [addSettingsCommands, addRuntimeCommands, addPackageCommands],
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
    .addHelpText(
      'after',
      examples(
        'mio install claude-code',
        'mio search "why did we move the queue to SQS"',
        'mio run --background --match "error" -- npm run dev',
      ),
    );
}

export function addCommands(program: Command, cli: Cli): void {
  for (const [heading, parts] of Object.entries(GROUPS)) {
    program.commandsGroup(heading);
    for (const add of parts) add(program, cli);
  }
}
