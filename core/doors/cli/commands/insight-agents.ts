import { Argument, Option } from 'commander';
import { hostLabel } from '../../../contract/host-names.ts';
import type { Input } from '../../../contract/operations.ts';
import type { AddCommands } from '../cli.ts';
import { defaultCommand } from '../groups.ts';
import { paragraphs } from '../insight-views.ts';
import { collect, examples, toNumber } from '../options.ts';
import { plain, relativeTime } from '../terminal.ts';

const NO_AGENTS = 'No agents seen yet. "mio observe --once" reads their history.';

export const addTaskCommands: AddCommands = (program, cli) => {
  const task = program
    .command('task')
    .description('choose an agent for a task, or report how one ended')
    .addHelpText(
      'after',
      examples('mio task route "add a database migration"', 'mio task record-outcome success --agent-id ci'),
    );

  task
    .command('route <task...>')
    .description('name the agent with the best record on similar tasks')
    .addOption(new Option('--scope <scope>', "all: count every project's turns").choices(['project', 'global', 'all']))
    .option('--limit <n>', 'how many memories to list', toNumber)
    .action(async (words: string[], options: Omit<Input<'task.route'>, 'task'>) => {
      const route = await cli.invoke('task.route', { task: words.join(' '), ...options, ...cli.scope() });
      const memories = [...route.routes.map(({ memory }) => memory), ...route.relatedMemories];
      const rows = memories.map(({ id, evidence, content }) => [id, evidence?.reuseCount, content]);
      cli.print(route, ({ summary }) =>
        paragraphs(plain(summary.suggestion), rows.length > 0 && cli.terminal.table(['ID', 'REUSED', 'MEMORY'], rows)),
      );
    });

  task
    .command('record-outcome')
    .alias('record_outcome')
    .description('report how a task ended, for an agent that Mio does not observe')
    .addArgument(new Argument('<outcome>').choices(['success', 'failure', 'aborted']))
    .option('--task <text>', 'what was asked')
    .option('--summary <text>', 'what came of it')
    .option('--verification <text>', 'how it was checked')
    .option('--agent-id <name>', 'who did it')
    .option('--trace-id <id>', 'an id of your own')
    .action(async (outcome: Input<'task.recordOutcome'>['outcome'], options: object) => {
      const result = await cli.invoke('task.recordOutcome', { outcome, ...options, project: cli.scope().project });
      cli.print(result, ({ event }) => `Recorded as ${event.id}.`);
    });
};

export const addAgentCommands: AddCommands = (program, cli) => {
  const agent = program
    .command('agent')
    .description("show each agent's record")
    .addHelpText('after', examples('mio agent report', 'mio agent register ci --capability deploy'));

  defaultCommand(agent, 'list')
    .description('list the agents that were observed, reported or registered, in every project')
    .action(async () => {
      cli.print(await cli.invoke('agent.list', cli.scope()), ({ agents }) =>
        agents.length === 0
          ? NO_AGENTS
          : cli.terminal.table(
              ['AGENT', 'SESSIONS', 'TASKS', 'LAST SEEN', 'CAPABILITIES'],
              agents.map((entry) => [
                hostLabel(entry.agentId),
                entry.sessionCount,
                entry.taskCount,
                relativeTime(entry.lastSeenAt, cli.mio.machine.now()),
                entry.capabilities.join(', ') || null,
              ]),
            ),
      );
    });

  agent
    .command('report [agent]')
    .description('show tasks, passing checks, notes and reuse by agent')
    .action(async (agentId?: string) => {
      cli.print(await cli.invoke('agent.report', { agentId, ...cli.scope() }), ({ reports }) =>
        reports.length === 0
          ? NO_AGENTS
          : cli.terminal.table(
              ['AGENT', 'TASKS', 'NOTES', 'VERIFIED REUSE', 'CHECKS'],
              reports.map(({ agentId, taskOutcomes, memories, experienceReuses }) => [
                hostLabel(agentId),
                taskOutcomes.total,
                memories,
                experienceReuses.verified,
                taskOutcomes.evidence,
              ]),
            ),
      );
    });

  agent
    .command('register <agent>')
    .description('register an agent and its capabilities')
    .option('--host-type <type>', 'the program it runs in')
    .option('--capability <name>', 'what it can do (repeatable)', collect)
    .action(async (agentId: string, { hostType, capability }: { hostType?: string; capability?: string[] }) => {
      const input = { agentId, hostType, capabilities: capability, project: cli.scope().project };
      cli.print(
        await cli.invoke('agent.register', input),
        ({ registered }) => `${registered ? 'Registered' : 'Updated'} ${plain(agentId)}.`,
      );
    });
};
