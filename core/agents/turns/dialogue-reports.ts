import type { Passage } from '../../contract/passages.ts';
import { contentText, type Fields, fields, items, parseFields, text } from './fields.ts';
import { elementText, withoutElements } from './markup.ts';

const ONLY_STARTED = /^(?:Async agent launched|Spawned successfully|<(?:task|subagent) [^>\n]*state="running")/;

/** Of a finished background agent's output, what follows the log of its calls. A command's output is no report. */
function retrievedReport(output: string): string {
  const start = output.indexOf('<output>');
  if (start < 0 || !/<task_type>\w+_agent<.*<status>completed</s.test(output.slice(0, Math.min(start, 500)))) return '';
  const log = output.slice(start + '<output>'.length).split('</output>', 1)[0] ?? '';
  return (log.split('\n--- RESULT ---\n').at(-1) ?? '').replace(/^\[Tool: .*\n?/gm, '');
}

/** A sub-agent's words without what its host puts around them. */
export function unwrappedReport(output: string): string {
  if (ONLY_STARTED.test(output)) return '';
  const heading = /^(?:Subagent '[^\n]*\nTermination Reason: [^\n]*\nResult:\n|<subagent [^>\n]*>)/.exec(output)?.[0];
  const body = elementText(output, 'task_result') ?? output.slice(heading?.length).replace(/<\/subagent>$/, '');
  const trailer = body.lastIndexOf('\nagentId: ');
  const report = withoutElements(trailer < 0 ? body : body.slice(0, trailer), 'usage', 'task_metadata');
  return (heading && text(parseFields(report)?.response)) || report;
}

/** From the result of a tool that runs a sub-agent, or several. */
export function reportsIn(input: Fields, output: string, details: Fields): Passage[] {
  const listed = fields(parseFields(output));
  const isLater =
    details.isAsync || /_(?:launched|spawned)$/.test(text(details.status)) || listed.status === 'dispatched';
  if (isLater) return [];
  const about = text(input.description ?? input.goal ?? input.agent_name ?? input.agent);
  const summaries = items(listed.results).map(({ summary }) => text(summary));
  const reports = summaries.some(Boolean) ? summaries : [contentText(details.content) || unwrappedReport(output)];
  return reports.map((report) => ({ kind: 'report', about, text: report }));
}

/** From the result of a tool that waits for what runs in the background. */
export function awaitedReportsIn(_input: Fields, output: string): Passage[] {
  const states = Object.values(fields(parseFields(output)?.status));
  const reports = [...states.map((state) => text(fields(state).completed)), retrievedReport(output)];
  return reports.map((report) => ({ kind: 'report', text: report }));
}
