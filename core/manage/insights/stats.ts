import { IN_PROJECT, PROJECT_NAME } from '../../base/projects/sql.ts';
import type { Mio } from '../../base/store/mio.ts';
import { DAY_MS } from '../../base/system/time.ts';
import type { Stats, Usage } from '../../contract/insight-activity.ts';
import { PERIODS, type Period } from '../../contract/insight-fields.ts';
import type { Outcome, Verification } from '../../contract/turns.ts';
import { type NamedScope, periodStart, spanOf, sum } from './rows.ts';

const HEATMAP_DAYS = 53 * 7;

/** Turns that agree in everything that a statistic tells apart. */
interface Cell {
  date: string;
  /** Index in `PERIODS` of the shortest period that holds them. */
  age: number;
  host: string;
  model: string | null;
  project_id: string | null;
  project: string | null;
  outcome: Outcome;
  verification: Verification;
  turns: number;
  toolCalls: number;
  toolErrors: number;
  input: number;
  output: number;
}

function usageOf(cells: Cell[]): Usage {
  const usage: Usage = {
    turns: sum(cells, (cell) => cell.turns),
    outcomes: { success: 0, failure: 0, aborted: 0, unfinished: 0 },
    verification: { passed: 0, failed: 0, stale: 0, unchecked: 0 },
    toolCalls: sum(cells, (cell) => cell.toolCalls),
    toolErrors: sum(cells, (cell) => cell.toolErrors),
    tokens: { input: sum(cells, (cell) => cell.input), output: sum(cells, (cell) => cell.output) },
  };
  for (const { outcome, verification, turns } of cells) {
    usage.outcomes[outcome] += turns;
    usage.verification[verification] += turns;
  }
  return usage;
}

function breakdown<Label extends object>(cells: Cell[], labelOf: (cell: Cell) => Label): (Label & Usage)[] {
  return [...Map.groupBy(cells, (cell) => JSON.stringify(labelOf(cell))).values()]
    .map((group) => ({ ...labelOf(group[0] as Cell), ...usageOf(group) }))
    .sort((a, b) => b.turns - a.turns);
}

const dayNumber = (date: string) => Date.parse(date) / DAY_MS;

function streakOf(days: number[], today: number): Stats['streak'] {
  let [run, longest, last] = [0, 0, Number.NEGATIVE_INFINITY];
  for (const day of days) {
    run = day === last + 1 ? run + 1 : 1;
    longest = Math.max(longest, run);
    last = day;
  }
  return { current: last >= today - 1 ? run : 0, longest, activeDays: days.length };
}

export function readStats({ store, machine }: Mio, project: NamedScope, period: Period): Stats {
  const now = machine.now();
  const cells = store.all<Cell>(
    `SELECT date(started_at / 1000, 'unixepoch', 'localtime') AS date,
       (started_at < @fiveHours) + (started_at < @day) + (started_at < @week) + (started_at < @month) AS age,
       host, model, project_id, ${PROJECT_NAME}, outcome, verification, count(*) AS turns, sum(tool_calls) AS toolCalls,
       sum(tool_errors) AS toolErrors, sum(input_tokens) AS input, sum(output_tokens) AS output
     FROM turns WHERE ${IN_PROJECT} GROUP BY date, age, host, model, project_id, outcome, verification ORDER BY date`,
    {
      ...spanOf(project),
      fiveHours: periodStart('5h', now),
      day: periodStart('24h', now),
      week: periodStart('7d', now),
      month: periodStart('30d', now),
    },
  );
  const within = (name: Period) => cells.filter(({ age }) => age <= PERIODS.indexOf(name));
  const chosen = within(period);
  const today = Math.floor((now - new Date(now).getTimezoneOffset() * 60_000) / DAY_MS);
  const days = [...Map.groupBy(cells, ({ date }) => date)].map(([date, group]) => ({
    date,
    turns: sum(group, (cell) => cell.turns),
    tokens: sum(group, (cell) => cell.input + cell.output),
  }));
  return {
    project: project?.name ?? null,
    period,
    periods: Object.fromEntries(PERIODS.map((name) => [name, usageOf(within(name))])) as Stats['periods'],
    totals: usageOf(chosen),
    byHost: breakdown(chosen, ({ host }) => ({ host })),
    byModel: breakdown(chosen, ({ model }) => ({ model })),
    byProject: breakdown(chosen, (cell) => ({ project: cell.project, projectId: cell.project_id })),
    days: days.filter(({ date }) => dayNumber(date) > today - HEATMAP_DAYS),
    streak: streakOf(
      days.map(({ date }) => dayNumber(date)),
      today,
    ),
  };
}
