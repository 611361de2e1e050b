import type { ErrorCode, Failure } from '../../contract/errors.ts';

/** A report that holds a fault is printed whole, and is a failure to scripts as well. */
export function failedWith(report: object, code: ErrorCode, message: string | undefined): object {
  if (message === undefined) return report;
  process.exitCode = 1;
  return { ...report, error: { code, message } satisfies Failure };
}
