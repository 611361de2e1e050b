export const HOUR_MS = 3_600_000;
export const DAY_MS = 24 * HOUR_MS;

/** Clocks differ by seconds, and are corrected by as much. */
const CLOCK_SLACK_MS = 60_000;

/** Whether a stamp on something that has happened must come from a clock that ran ahead. */
export const isAhead = (stamp: number, now: number): boolean => stamp > now + CLOCK_SLACK_MS;

/** As `2026-12-01`, in the local time zone. `toLocaleDateString` would first load a locale's data for 8 ms. */
export function localDay(time: string | number): string {
  const date = new Date(time);
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}
