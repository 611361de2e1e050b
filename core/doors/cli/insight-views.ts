import { plural } from '../../base/system/text.ts';
import { hostLabel } from '../../contract/host-names.ts';
import type { SessionDiff, Stats, Usage } from '../../contract/insight-activity.ts';
import type { EvolutionReport, Idea, Suggestion } from '../../contract/insight-advice.ts';
import { PERIODS } from '../../contract/insight-fields.ts';
import type { MemoryAnalysis } from '../../contract/insight-memory.ts';
import { type Cell, plain, type Style, type Terminal } from './terminal.ts';

const USAGE_HEADINGS = ['TURNS', 'FINISHED', 'FAILED', 'ABORTED', 'CHECKS PASSED', 'TOKENS IN', 'OUT'];
const PRIORITY_STYLES = { high: 'red', medium: 'yellow', low: 'dim' } as const;
const PATCH_STYLES: Record<string, Style> = { '+': 'green', '-': 'red', '@': 'cyan', d: 'bold' };

/** Joins the parts that are there, with an empty line between them. */
export function paragraphs(...parts: (string | false | undefined)[]): string {
  return parts.filter(Boolean).join('\n\n');
}

function usageCells({ turns, outcomes, verification, tokens }: Usage): Cell[] {
  const compact = (count: number) => count.toLocaleString('en', { notation: 'compact' });
  const checks = `${verification.passed} of ${turns - verification.unchecked}`;
  return [
    turns,
    outcomes.success,
    outcomes.failure,
    outcomes.aborted,
    checks,
    compact(tokens.input),
    compact(tokens.output),
  ];
}

export function showStats(terminal: Terminal, stats: Stats): string {
  if (stats.periods.all.turns === 0)
    return 'No turns here yet. "mio observe --once" reads history; --all shows every project.';
  const table = <Row extends Usage>(heading: string, rows: Row[], label: (row: Row) => Cell) =>
    rows.length > 0 &&
    terminal.table(
      [heading, ...USAGE_HEADINGS],
      rows.map((row) => [label(row), ...usageCells(row)]),
    );
  const during = stats.period === 'all' ? '' : ` (${stats.period})`;
  const { current, longest, activeDays } = stats.streak;
  return paragraphs(
    table(
      'PERIOD',
      PERIODS.map((period) => ({ period, ...stats.periods[period] })),
      (row) => row.period,
    ),
    table(`HOST${during}`, stats.byHost, (row) => hostLabel(row.host)),
    table(`MODEL${during}`, stats.byModel, (row) => row.model),
    stats.project === null && table(`PROJECT${during}`, stats.byProject, (row) => row.project),
    `Streak: ${plural(current, 'day')}; longest ${longest}; active on ${plural(activeDays, 'day')}.`,
  );
}

export function showDiff(terminal: Terminal, diff: SessionDiff, withPatch: boolean): string {
  const heading = plain(`${hostLabel(diff.host)} session ${diff.sessionId}`);
  if (diff.files.length === 0) return `${heading} changed no files.`;
  const lines = plain(diff.patch).replace(/\n$/, '').split('\n');
  const styled = lines.map((line) => {
    const style = PATCH_STYLES[line.charAt(0)];
    return style ? terminal.style(style, line) : line;
  });
  return paragraphs(
    `${heading}, against ${plain(diff.ref)}`,
    terminal.table(
      ['STATUS', '+', '-', 'FILE'],
      diff.files.map(({ status, added, removed, path }) => [status, added, removed, path]),
    ),
    withPatch && styled.join('\n'),
    withPatch && diff.truncated && 'The patch is cut off here. "git diff" shows the rest.',
  );
}

export function showAnalysis(terminal: Terminal, analysis: MemoryAnalysis): string {
  const { total, archived, issues, duplicates, lowQuality } = analysis;
  const table = (heading: string, notes: { id: string; content: string }[]) =>
    terminal.table(
      ['ID', heading],
      notes.map(({ id, content }) => [id, content]),
    );
  return paragraphs(
    `${plural(total, 'note')}, ${archived} archived, ${plural(issues.duplicateGroups, 'group')} of duplicates, ${issues.lowQuality} too short.`,
    ...duplicates.map(({ size, records }) => table(`${size} ALIKE, THE BEST TO KEEP FIRST`, records)),
    lowQuality.length > 0 && table('TOO SHORT', lowQuality),
    analysis.suggestions.join('\n'),
  );
}

export function showSuggestions(terminal: Terminal, suggestions: Suggestion[]): string {
  const shown = suggestions.map(
    ({ priority, description, nextAction }) =>
      `${terminal.style(PRIORITY_STYLES[priority], `[${priority}]`)} ${plain(description)}\n  ${plain(nextAction)}`,
  );
  return shown.join('\n') || 'Nothing to suggest.';
}

export function showReport(terminal: Terminal, report: EvolutionReport): string {
  const { ecosystem, agentPerformance, crossAgentPatterns } = report;
  return paragraphs(
    terminal.fields({
      Agents: ecosystem.agents,
      Tasks: ecosystem.totalTasks,
      Checks: ecosystem.evidence,
      Notes: ecosystem.totalMemories,
      Reuse: `${ecosystem.totalReuses} (${ecosystem.verifiedReuses} verified, ${ecosystem.pendingReuses} pending)`,
    }),
    agentPerformance.length > 0 &&
      terminal.table(
        ['AGENT', 'TASKS', 'NOTES', 'CHECKS'],
        agentPerformance.map(({ agentId, tasks, memories }) => [
          hostLabel(agentId),
          tasks.total,
          memories,
          tasks.evidence,
        ]),
      ),
    crossAgentPatterns.length > 0 &&
      terminal.table(
        ['FROM', 'TO', 'REUSES', 'VERIFIED'],
        crossAgentPatterns.map(({ from, to, total, verified }) => [hostLabel(from), hostLabel(to), total, verified]),
      ),
    showSuggestions(terminal, report.suggestions),
  );
}

export function showIdeas(terminal: Terminal, ideas: Idea[]): string {
  const shown = ideas.map(({ title, description }) => `${terminal.style('bold', plain(title))}\n${plain(description)}`);
  return paragraphs(...shown) || 'No ideas saved. "mio idea generate GOAL" starts some.';
}
