import { plural } from '../../base/system/text.ts';
import type {
  Diagnosis,
  FileChange,
  Finding,
  HostChange,
  HostInstall,
  HostState,
  HostStatus,
  HostSweep,
  Overview,
} from '../../contract/hosts.ts';
import type { Output } from '../../contract/operations.ts';
import type { Cli } from './cli.ts';
import { type Cell, plain, relativeTime, type Style } from './terminal.ts';

const STATES: Record<HostState, { text: string; style: Style }> = {
  'not-found': { text: 'not found', style: 'dim' },
  available: { text: 'available', style: 'cyan' },
  'needs-approval': { text: 'needs approval', style: 'yellow' },
  configured: { text: 'configured', style: 'green' },
  working: { text: 'seen working', style: 'green' },
  'needs-repair': { text: 'needs repair', style: 'red' },
};

const ACTIONS = { create: 'created', edit: 'edited ', delete: 'deleted' };

/** On a terminal, breaks lines between words and indents those after the first. A long path stays whole. */
function wrapped(text: string, indent: number): string {
  const width = (process.stdout.columns || Number.POSITIVE_INFINITY) - indent;
  const lines: string[] = [];
  for (const word of plain(text).split(' ')) {
    const joined = `${lines.at(-1)} ${word}`;
    if (lines.length > 0 && joined.length <= width) lines[lines.length - 1] = joined;
    else lines.push(word);
  }
  return lines.join(`\n${' '.repeat(indent)}`);
}

/** A table cuts its last column short, so what the user has to do is said below it. */
const needsUser = ({ approval, problems, state }: HostStatus) =>
  state !== 'not-found' && (approval !== null || problems.length > 0);

function stateNote({ mio }: Cli, status: HostStatus): string {
  const { host, state, detail, seenAt } = status;
  if (state === 'not-found') return '';
  if (needsUser(status) && process.stdout.isTTY) return 'see below';
  if (state === 'available' && !needsUser(status)) return `mio install ${host}`;
  return state === 'working' && seenAt ? relativeTime(seenAt, mio.machine.now()) : detail;
}

function hostNote(cli: Cli, status: HostStatus): string {
  const { length } = status.warnings;
  const warnings = length > 0 ? `(${plural(length, 'transcript warning')}: see "mio doctor") ` : '';
  return warnings + stateNote(cli, status);
}

export function hostTable(cli: Cli, hosts: HostStatus[]): string {
  const rows = hosts.map((status): Cell[] => [status.host, STATES[status.state], hostNote(cli, status)]);
  const steps = hosts
    .filter((status) => process.stdout.isTTY && needsUser(status))
    .map(({ host, detail, state }) =>
      wrapped(`${host}: ${detail}${state === 'needs-repair' ? ' "mio doctor" gives the fix.' : ''}`, 2),
    );
  return [cli.terminal.table(['HOST', 'STATE', 'NOTE'], rows), steps.join('\n')].filter(Boolean).join('\n\n');
}

const WAITING = 'waits for your choice, and reads nothing: "mio observe --start" or "mio install HOST" lets it read';

export function describeOverview(cli: Cli, overview: Overview): string {
  const { version, home, observerRunning, observerPid, paused, counts, hosts } = overview;
  const observer = observerRunning ? `running (pid ${observerPid})` : 'not running: "mio observe --start" starts it';
  const found = hosts.filter(({ state }) => state !== 'not-found');
  const fields = cli.terminal.fields({
    Version: version,
    Home: home,
    Observer: paused ? 'paused' : overview.observerWaiting ? WAITING : observer,
    Memory: `${plural(counts.notes, 'note')} and ${plural(counts.turns, 'turn')} in ${plural(counts.projects, 'project')}`,
  });
  return `${fields}\n\n${found.length > 0 ? hostTable(cli, found) : 'No agent host was found.'}`;
}

function colouredDiff({ terminal }: Cli, { diff }: FileChange): string {
  const styleOf = (line: string, index: number): Style =>
    index < 2 ? 'bold' : line.startsWith('+') ? 'green' : line.startsWith('-') ? 'red' : 'cyan';
  const lines = plain(diff).split('\n');
  return `${lines.map((line, index) => terminal.style(styleOf(line, index), line)).join('\n')}\n`;
}

function fileLines(cli: Cli, { dryRun, files }: HostChange): string[] {
  if (dryRun) return files.map((file) => colouredDiff(cli, file));
  return files.map(({ action, path }) => `${cli.terminal.style('dim', ACTIONS[action])}  ${plain(path)}`);
}

/** The message ends with the next steps, which a terminal shows as a list. */
function messageLines({ message, nextSteps, dryRun }: HostChange): string[] {
  const outcome = message.slice(0, message.length - nextSteps.join(' ').length).trim();
  const lead = dryRun ? `Dry run: ${outcome}${nextSteps.length > 0 ? ' After that:' : ''}` : outcome;
  return [wrapped(lead, 0), ...nextSteps.map((step) => `  - ${wrapped(step, 4)}`)];
}

export function describeChange(cli: Cli, change: HostChange): string {
  const backup = change.backup ? [`${cli.terminal.style('dim', 'backup ')}  ${plain(change.backup)}`] : [];
  return [...fileLines(cli, change), ...backup, ...messageLines(change)].join('\n');
}

export function describeInstall(cli: Cli, result: HostInstall): string {
  const offer = result.writeBack
    ? "Write-back is on: Mio writes recent turns into each project's folder. --no-write-back turns it off."
    : "Write-back is off, so nothing is written inside your projects. --write-back puts recent turns in each project's rules file.";
  return [
    describeChange(cli, result),
    ...(result.turnsRead ? [`Read ${plural(result.turnsRead, 'turn')} of its history: see "mio turns --all".`] : []),
    cli.terminal.style(result.writeBack ? 'yellow' : 'dim', wrapped(offer, 0)),
  ].join('\n');
}

export function describeSweep(cli: Cli, { hosts, message }: HostSweep): string {
  return [...hosts.flatMap((change) => fileLines(cli, change)), plain(message)].join('\n');
}

const LEVELS: Record<Finding['level'], [Style, string]> = {
  ok: ['green', 'ok   '],
  warning: ['yellow', 'warn '],
  error: ['red', 'error'],
};

export function describeDiagnosis({ terminal }: Cli, { findings, fixed }: Diagnosis): string {
  const lines = findings.flatMap(({ title, level, detail, fix }, index) => [
    ...(findings[index - 1]?.title === title ? [] : [terminal.style('bold', title)]),
    `  ${terminal.style(...LEVELS[level])} ${wrapped(detail, 8)}`,
    ...(fix ? [`        ${terminal.style('cyan', wrapped(fix, 8))}`] : []),
  ]);
  const count = (level: Finding['level']) => findings.filter((finding) => finding.level === level).length;
  const summary = `${plural(count('error'), 'error')}, ${plural(count('warning'), 'warning')}.`;
  return [...fixed.map(plain), ...lines, '', count('ok') === findings.length ? 'All is well.' : summary].join('\n');
}

export function describeEntry({ entry, rules, transcripts }: Output<'hosts.entry'>): string {
  return [
    "Add this to the agent's MCP settings:",
    JSON.stringify({ mcpServers: { mio: entry } }, null, 2),
    'Add this to its rules, such as AGENTS.md:',
    rules.trimEnd(),
    `To have its turns remembered too, write them as JSON Lines into ${transcripts}. See "Any other agent" in the manual.`,
  ].join('\n\n');
}
