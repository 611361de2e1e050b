// A stack as its file describes it, before ports and variables are filled in.
import { MioError } from '../../../contract/errors.ts';
import { type Message, say } from '../../../contract/message.ts';
import { MOST_PROCESSES, type StackProcess } from '../../../contract/stacks.ts';

export type Path = readonly PropertyKey[];

interface Check {
  /** These two may refer to variables. */
  port?: string | undefined;
  url?: string | undefined;
  timeoutSeconds?: number | undefined;
}

export interface Declared extends Pick<StackProcess, 'name' | 'command' | 'after' | 'match' | 'restart' | 'tty'> {
  cwd: string;
  env: Record<string, string>;
  port?: number | 'auto' | undefined;
  ready?: (Check & { line?: string | undefined; exit?: 0 | undefined }) | undefined;
  health?: (Check & { intervalSeconds?: number | undefined; failures?: number | undefined }) | false | undefined;
  /** It starts only when it is named, or another comes after it. */
  manual: boolean;
}

export interface Definition {
  file: string;
  processes: Declared[];
  /** A Procfile cannot say who listens, so each process is offered a port and none is waited for. */
  isProcfile: boolean;
  /** A refusal that names the line of a process's key. */
  refusal(path: Path, problem: Message): MioError;
}

export const refusalAt = (file: string, line: number, problem: Message): MioError =>
  new MioError('config_invalid', say('{file}, line {line}: {problem}', { file, line, problem }));

const NAME = /^[\p{L}\p{N}_][\p{L}\p{N}_.:-]{0,59}$/u;

function findCycle(processes: Declared[]): string[] | undefined {
  const after = new Map(processes.map((process) => [process.name, process.after]));
  const cleared = new Set<string>();
  function visit(name: string, trail: string[]): string[] | undefined {
    if (trail.includes(name)) return [...trail.slice(trail.indexOf(name)), name];
    if (cleared.has(name)) return undefined;
    for (const earlier of after.get(name) ?? []) {
      const cycle = visit(earlier, [...trail, name]);
      if (cycle) return cycle;
    }
    cleared.add(name);
    return undefined;
  }
  return processes.map(({ name }) => visit(name, [])).find(Boolean);
}

export function checkDefinition({ file, processes, refusal }: Definition): void {
  if (processes.length === 0) throw new MioError('config_invalid', say('{file} names no process.', { file }));
  if (processes.length > MOST_PROCESSES) {
    throw new MioError(
      'limit_exceeded',
      say('{file} names more than {limit} processes.', { file, limit: MOST_PROCESSES }),
    );
  }
  const names = processes.map(({ name }) => name);
  for (const { name, after } of processes) {
    if (!NAME.test(name)) throw refusal([name], say('a name has up to 60 letters, digits, "_", "-", "." and ":".'));
    const unknown = after.findIndex((earlier) => !names.includes(earlier));
    if (unknown < 0) continue;
    const problem = say('{name} comes after "{after}", which is not one of: {names|, }.', {
      name,
      after: after[unknown],
      names,
    });
    throw refusal([name, 'after', unknown], problem);
  }
  const cycle = findCycle(processes);
  if (cycle) throw refusal([cycle[0] ?? '', 'after'], say('"after" forms a cycle: {cycle| -> }.', { cycle }));
}
