import type { ReactNode } from 'react';
import type { Stats } from '../../../core/contract/insight-activity.ts';
import { formatDate, formatMonth } from '../../language/format.ts';
import { t } from './words.ts';

const WEEKS = 53;
const LEVELS = 4;

const localDay = (date: Date) =>
  new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);

/** Weeks from Monday, up to today. */
function weeksUpToToday(): Date[][] {
  const today = new Date();
  const sinceMonday = (today.getDay() + 6) % 7;
  const count = (WEEKS - 1) * 7 + sinceMonday + 1;
  const days = Array.from(
    { length: count },
    (_, index) => new Date(today.getFullYear(), today.getMonth(), today.getDate() - count + 1 + index, 12),
  );
  return Array.from({ length: WEEKS }, (_, week) => days.slice(week * 7, week * 7 + 7));
}

/** Of the days that the map shows: how many had a turn, and the most in a row. */
export function activeDays(days: Stats['days']): { count: number; longest: number } {
  const active = new Set(days.map(({ date }) => date));
  let [count, run, longest] = [0, 0, 0];
  for (const day of weeksUpToToday().flat()) {
    run = active.has(localDay(day)) ? run + 1 : 0;
    if (run > 0) count++;
    longest = Math.max(longest, run);
  }
  return { count, longest };
}

export function Heatmap({ days, label }: { days: Stats['days']; label: string }): ReactNode {
  const turnsOn = new Map(days.map(({ date, turns }) => [date, turns]));
  // Levels follow the rank, so that one very busy day does not wash out the rest.
  const ranked = days.map(({ turns }) => turns).sort((a, b) => a - b);
  const level = (turns: number) => Math.ceil(((ranked.lastIndexOf(turns) + 1) / (ranked.length || 1)) * LEVELS);
  return (
    <div className="heatmap" role="img" aria-label={label}>
      {weeksUpToToday().map((week, place) => {
        const [monday = new Date()] = week;
        return (
          <div key={monday.getTime()}>
            <span>{monday.getDate() <= 7 && place < WEEKS - 2 && formatMonth(monday)}</span>
            {week.map((day) => {
              const turns = turnsOn.get(localDay(day)) ?? 0;
              return <i key={day.getTime()} data-level={level(turns)} title={t.dayTurns(turns, formatDate(day))} />;
            })}
          </div>
        );
      })}
    </div>
  );
}
