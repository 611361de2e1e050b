import type { CommandStep, Turn } from '../../contract/turns.ts';

/** What to put after a command that went wrong. */
export function failureMark({ exitCode, verdict }: CommandStep): string {
  if (exitCode) return `  (exit ${exitCode})`;
  return verdict === 'failed' ? '  (failed)' : '';
}

/** A line for each commit and pull request, and for each file that no step names. */
export function productLines({ steps, files, commits, pullRequests }: Turn): string[] {
  const edited = new Set(steps.flatMap((step) => (step.type === 'edit' ? [step.path] : [])));
  return [
    ...files.filter((path) => !edited.has(path)).map((path) => `changed ${path}`),
    ...commits.map(({ hash, subject, amends }) =>
      [amends ? 'amended' : 'committed', hash, subject].filter(Boolean).join(' '),
    ),
    ...pullRequests.map(({ url, title }) => `opened ${url} ${title}`.trimEnd()),
  ];
}
