import { Argument, Option } from 'commander';
import { plural } from '../../../base/system/text.ts';
import type { Input } from '../../../contract/operations.ts';
import type { AddCommands } from '../cli.ts';
import { defaultCommand } from '../groups.ts';
import { paragraphs, showAnalysis } from '../insight-views.ts';
import { collect, examples, toJson, toNumber } from '../options.ts';
import { plain, relativeTime } from '../terminal.ts';
import { addEvolutionCommands } from './evolution.ts';

function changed(verb: string, count: number, notFound: string[]): string {
  return paragraphs(
    `${verb} ${plural(count, 'note')}.`,
    notFound.length > 0 && plain(`Not found: ${notFound.join(', ')}`),
  );
}

const addMemoryCommands: AddCommands = (program, cli) => {
  const memory = program
    .command('memory')
    .description("find and merge duplicates, and use mio-agent-runtime's memory tools")
    .addHelpText('after', examples('mio memory analyze', 'mio memory migrate global mem_3fa9c2d41b07'));

  memory
    .command('analyze')
    .description('find duplicate and low-quality notes')
    .option('--limit <n>', 'how many groups to show (default: 5)', toNumber)
    .action(async (options: { limit?: number }) => {
      cli.print(await cli.invoke('memory.analyze', { ...options, ...cli.scope() }), (found) =>
        showAnalysis(cli.terminal, found),
      );
    });

  memory
    .command('merge <ids...>')
    .description("keep the first note, give it the others' pin, kind, tags, paths and cues, and archive them")
    .action(async (ids: string[]) => {
      cli.print(
        await cli.invoke('memory.merge', { ids }),
        ({ archived }) =>
          `${changed('Merged and archived', archived.length, [])}\nTo undo: mio note restore ${archived.join(' ')}`,
      );
    });

  memory
    .command('record <text...>')
    .description('keep a note')
    .option('--kind <kind>', 'decision, problem or a word of your own')
    .option('--tag <tag>', 'add a tag (repeatable)', collect)
    .addOption(new Option('--scope <scope>', 'who sees it').choices(['project', 'global']))
    .option('--source <name>', 'where it comes from')
    .action(async (words: string[], { tag, ...options }: { tag?: string[] }) => {
      const input = { content: words.join(' '), tags: tag, ...options, project: cli.scope().project };
      cli.print(await cli.invoke('legacy.record', input), ({ id }) => `Remembered as ${id}.`);
    });

  memory
    .command('query <text...>')
    .description('search notes, turns and fixes')
    .option('--limit <n>', 'how many results (default: 5)', toNumber)
    .option('--kind <kind>', 'only notes of this kind')
    .option('--tag <tag>', 'only notes with this tag (repeatable)', collect)
    .addOption(new Option('--scope <scope>', 'global: only global notes').choices(['project', 'global', 'all']))
    .action(async (words: string[], { tag, ...options }: { tag?: string[] }) => {
      const input = { query: words.join(' '), tags: tag, ...options, ...cli.scope() };
      cli.print(await cli.invoke('legacy.query', input), ({ results }) =>
        results.length === 0
          ? 'Nothing found.'
          : cli.terminal.table(
              ['ID', 'KIND', 'SOURCE', 'CONTENT'],
              results.map(({ id, kind, source, content }) => [id, kind, source, content]),
            ),
      );
    });

  memory
    .command('archive <ids...>')
    .description('take notes out of search')
    .option('--restore', 'bring them back instead')
    .option('--reason <text>', 'why')
    .action(async (ids: string[], options: object) => {
      const result = await cli.invoke('legacy.archive', { ids, ...options, project: cli.scope().project });
      cli.print(result, () =>
        changed(result.restored ? 'Restored' : 'Archived', result.archivedCount, result.notFound),
      );
    });

  memory
    .command('migrate')
    .description('make notes global, or move them to this project')
    .addArgument(new Argument('<scope>').choices(['project', 'global']))
    .argument('<ids...>')
    .option('--reason <text>', 'why')
    .action(async (scope: 'project' | 'global', ids: string[], options: object) => {
      const result = await cli.invoke('legacy.migrate', { ids, scope, ...options, project: cli.scope().project });
      cli.print(result, () => changed('Moved', result.updatedCount, result.notFound));
    });
};

const addTraceCommands: AddCommands = (program, cli) => {
  const observer = program
    .command('observer')
    .description('report events, and read those of turns by subscription')
    .addHelpText('after', examples('mio observer subscribe --event-type error', 'mio observer digest'));

  observer
    .command('ingest <trace-id> <event-type>')
    .description('record an event that no transcript shows')
    .option('--payload <json>', 'any JSON, or @FILE', toJson)
    .option('--outcome <outcome>', 'such as success, failure, error, aborted or retry')
    .option('--agent <name>', 'who it happened to')
    .option('--host <name>', 'the program it happened in')
    .action(async (trace_id: string, event_type: string, options: object) => {
      const result = await cli.invoke('traces.ingest', {
        trace_id,
        event_type,
        ...options,
        project: cli.scope().project,
      });
      cli.print(result, ({ event }) => `Recorded as ${event.id}.`);
    });

  observer
    .command('subscribe')
    .description("subscribe to this project's events")
    .option('--event-type <type>', 'such as task_outcome or error (repeatable; default: all)', collect)
    .option('--topic <text>', 'only events that contain this')
    .option('--ttl-days <days>', 'when it ends (default: 30)', toNumber)
    .action(async ({ eventType, ...options }: { eventType?: string[] }) => {
      const input = { eventTypes: eventType, ...options, project: cli.scope().project };
      cli.print(
        await cli.invoke('traces.subscribe', input),
        ({ subscription }) => `Subscribed until ${subscription.expiresAt}.`,
      );
    });

  observer
    .command('digest')
    .description('take the events not yet delivered')
    .option('--event-type <type>', 'only this type (repeatable)', collect)
    .option('--limit <n>', 'how many (default: 20)', toNumber)
    .action(async ({ eventType, ...options }: { eventType?: string[] }) => {
      const input = { eventTypes: eventType, ...options, project: cli.scope().project };
      cli.print(await cli.invoke('traces.digest', input), ({ subscriptionCount, events }) => {
        if (events.length === 0) return subscriptionCount > 0 ? 'Nothing new.' : 'Run "mio observer subscribe" first.';
        return cli.terminal.table(
          ['WHEN', 'AGENT', 'EVENT', 'OUTCOME', 'DETAIL'],
          events.map(({ timestamp, agent, event_type, outcome, payload }) => {
            const { error, summary, task } = Object(payload);
            const detail = [error, summary, task].find((text) => text && typeof text === 'string');
            return [
              relativeTime(timestamp, cli.mio.machine.now()),
              agent,
              event_type,
              outcome,
              detail ?? JSON.stringify(payload),
            ];
          }),
        );
      });
    });
};

const addPhase0Commands: AddCommands = (program, cli) => {
  const phase0 = program
    .command('phase0')
    .description('check whether agents gain from shared memory')
    .addHelpText('after', examples('mio phase0 report --format markdown'));
  defaultCommand(phase0, 'report')
    .description('show the four gates')
    .addOption(new Option('--format <format>', 'markdown: as a document').choices(['json', 'markdown']))
    .action(async (options: Input<'phase0.report'>) => {
      cli.print(await cli.invoke('phase0.report', { ...options, ...cli.scope() }), (report) => {
        if (options.format) return plain(report.markdown ?? JSON.stringify(report));
        const gates = report.criteria.map(({ label, current, required, passed }) => [
          passed ? 'yes' : 'no',
          current,
          required,
          label,
        ]);
        return paragraphs(`Status: ${report.status}`, cli.terminal.table(['PASSED', 'NOW', 'REQUIRED', 'GATE'], gates));
      });
    });
};

export const addLegacyCommands: AddCommands = (program, cli) => {
  program.commandsGroup('From mio-agent-runtime:');
  for (const add of [addMemoryCommands, addTraceCommands, addEvolutionCommands, addPhase0Commands]) add(program, cli);
};
