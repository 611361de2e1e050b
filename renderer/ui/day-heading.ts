import { defineWords } from '../language/language.ts';

const t = defineWords({
  today: ['Today', '今天'],
  yesterday: ['Yesterday', '昨天'],
  thisWeek: ['Last 7 days', '最近 7 天'],
  earlier: ['Earlier', '更早'],
});

/** The heading under which a time is listed. */
export function dayHeading(time: string): string {
  const midnight = (date: Date) => date.setHours(0, 0, 0, 0);
  const days = Math.round((midnight(new Date()) - midnight(new Date(time))) / 86_400_000);
  if (days <= 1) return days <= 0 ? t.today : t.yesterday;
  return days < 7 ? t.thisWeek : t.earlier;
}
