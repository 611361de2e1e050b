import type { Command, Option } from 'commander';
import { DEFAULT_SETTINGS } from '../core/base/settings/settings.ts';
import { DOORS, type Door, type Operation, USER_DOORS } from '../core/contract/operation.ts';
import { operations } from '../core/contract/operations.ts';
import { settingsSchema } from '../core/contract/settings.ts';
import type { Cli } from '../core/doors/cli/cli.ts';
import { addCommands, createProgram } from '../core/doors/cli/program.ts';
import { TOOLS } from '../core/doors/mcp/catalog.ts';
import { describeTool } from '../core/doors/mcp/listing.ts';
import type { Tool } from '../core/doors/mcp/tool.ts';

const GENERATED = '<!-- Written by `npm run docs`. -->';

const code = (text: string) => `\`${text}\``;
const prose = (text: string) => text.replace(/\s+/g, ' ').replace(/(`[^`]*`)|</g, (_, span) => span ?? '&lt;');

function table(headings: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(headings), line(headings.map(() => '---')), ...rows.map(line)].join('\n');
}

const page = (title: string, ...parts: string[]) => `${[GENERATED, `# ${title}`, ...parts].join('\n\n')}\n`;

/** An option that the same family of commands has `explained` already is only named. */
function commandRows(command: Command, parents: string[] = [], explained = new Set<string>()): string[][] {
  const help = command.createHelp();
  const path = [...parents, command.name()];
  const usage = [
    ...path,
    ...command.registeredArguments.map((word) => {
      const name = word.name() + (word.variadic ? '...' : '');
      return word.required ? `<${name}>` : `[${name}]`;
    }),
  ];
  const options = help.visibleOptions(command).filter(({ long }) => long !== '--help');
  const inFull = (option: Option) => `${code(option.flags)} ${prose(help.optionDescription(option))}`;
  const { known = [], fresh = [] } = Object.groupBy(options, (option) =>
    explained.has(inFull(option)) ? 'known' : 'fresh',
  );
  for (const option of fresh) explained.add(inFull(option));
  const asAbove = known.length > 0 ? [`As above: ${known.map(({ long = '' }) => code(long)).join(', ')}`] : [];
  const own = [code(usage.join(' ')), prose(command.description()), [...fresh.map(inFull), ...asAbove].join('<br>')];
  return [own, ...command.commands.flatMap((child) => commandRows(child, path, explained))];
}

function cliPage(): string {
  const program = createProgram();
  // Commands use it only when they run.
  addCommands(program, { mio: {} } as Cli);
  const groups = Map.groupBy(program.commands, (command) => command.helpGroup().replace(':', ''));
  return page(
    'Command line',
    'Commands act on the project of the current folder. `--project DIR_OR_NAME` picks another, and `--all` every one. Commands that act on everything at once, such as `install` and `restore`, refuse `--project`. With `--json`, before or after the command, stdout is one JSON object. A failure exits 1, or 2 for wrong usage, and gives `{error: {code, message}}`. A span is seconds, or written as `90s`, `15m` or `1h30m`. No command prompts without a terminal. `mio COMMAND --help` has examples.',
    ...[...groups].flatMap(([heading, commands]) => [
      `## ${heading}`,
      table(
        ['Command', 'Does', 'Options'],
        commands.flatMap((command) => commandRows(command)),
      ),
    ]),
  );
}

function toolRow(tool: Tool): string[] {
  const { properties = {}, required = [] } = describeTool(tool).inputSchema;
  const fields = Object.keys(properties).map((name) => (required.includes(name) ? `**${code(name)}**` : code(name)));
  return [
    [tool.name, ...(tool.aliases ?? [])].map(code).join('<br>'),
    prose(tool.description),
    fields.join(', '),
    tool.effect,
  ];
}

function toolsPage(): string {
  const tools = (listed: boolean) =>
    table(
      ['Tool', 'Does', 'Arguments', 'Effect'],
      TOOLS.filter(({ byDefault = false }) => byDefault === listed).map(toolRow),
    );
  return page(
    'MCP tools',
    '`mio mcp` serves these on stdin and stdout, under the name `mio`. A result is one text block, and "nothing found" is no error. Bold arguments are required. Tools whose effect is `read` carry `readOnlyHint`; those whose effect is `command` are annotated so that hosts ask first.',
    '## Listed by default',
    tools(true),
    '## Listed by `mio mcp --tools all`',
    'These are always callable, by either name, and through `more` unless they run a command.',
    tools(false),
  );
}

function describeDoors(doors: readonly Door[]): string {
  if (doors === DOORS) return 'all';
  return doors === USER_DOORS ? 'user' : doors.join(', ');
}

function operationsPage(): string {
  const rows = Object.entries<Operation>(operations).map(([name, { summary, doors }]) => [
    code(name),
    prose(summary),
    describeDoors(doors),
  ]);
  return page(
    'Operations',
    'The command line, MCP, the window and the dashboard all call this table; `core/contract/` has each input and result. The dashboard takes `POST /api/call/OPERATION` with a JSON body and `Authorization: Bearer TOKEN`, and answers `{ok: true, value}` or `{ok: false, error: {code, message}}`. `GET /api/pushes` streams one JSON line for each change. The doors of the `user` are all but MCP.',
    table(['Operation', 'Does', 'Doors'], rows),
  );
}

function settingsPage(): string {
  const defaults = new Map(Object.entries(DEFAULT_SETTINGS));
  const rows = Object.entries(settingsSchema().shape).map(([name, field]) => [
    code(name),
    code(JSON.stringify(defaults.get(name))),
    prose(field.description ?? ''),
  ]);
  return page(
    'Settings',
    "Change them on the window's Settings page, or with `mio settings set NAME VALUE`. They are kept in the database and apply at once.",
    table(['Setting', 'Default', 'Meaning'], rows),
    '## Environment',
    table(
      ['Variable', 'Meaning'],
      [
        [
          '`MIO_HOME`',
          "Where Mio keeps everything. The default is `~/.mio-intelligence`; `MIO_DATA_DIR` is the variable's older name.",
        ],
        ['`MIO_HOST`', "The calling agent's host. An install sets it in the MCP entry."],
        [
          '`MIO_CONTEXT`',
          'JSON with `agentId`, `workspace` and `sessionId`, for callers written against mio-agent-runtime.',
        ],
        [
          '`MIO_CACHE_DIR`',
          'An existing folder for compiled code, which homes can share. By default each has its own.',
        ],
        ['`MIO_MODEL_DIR`', 'The folder of the model for search by meaning, which homes can share.'],
        ['`MIO_HOOK_TIMEOUT_MS`', 'How long a hook may take before it gives up. The default is 1000.'],
        ['`MIO_OBSERVE_VERBOSE`', 'Echoes the lines of `MIO_HOME/logs/` to stderr.'],
      ],
    ),
  );
}

/** By path under docs/. */
export function referencePages(): Record<string, string> {
  return {
    'cli.md': cliPage(),
    'mcp-tools.md': toolsPage(),
    'operations.md': operationsPage(),
    'settings.md': settingsPage(),
  };
}
