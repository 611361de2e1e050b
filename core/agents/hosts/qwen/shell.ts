const OUTPUT = '\nOutput: ';
const CLOSING = /\nError: [^\n]*\nExit Code: [^\n]*\nSignal: /g;

/** What a command printed, out of the form in which Qwen reports it. */
export function shellOutput(report: string): string {
  const start = report.indexOf(OUTPUT);
  const end = [...report.matchAll(CLOSING)].at(-1)?.index;
  if (!report.startsWith('Command: ') || start < 0) return report;
  return report.slice(start + OUTPUT.length, end).replace(/^\(empty\)$/, '');
}
