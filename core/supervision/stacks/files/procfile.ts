import { say } from '../../../contract/message.ts';
import { type Declared, type Definition, refusalAt } from './definition.ts';

const ENTRY = /^([^\s:]+)\s*:\s*(\S.*)$/;

export function parseProcfile(file: string, source: string): Definition {
  const lineOf = new Map<PropertyKey | undefined, number>();
  const processes: Declared[] = [];
  for (const [index, line] of source.split('\n').entries()) {
    if (/^\s*(?:#|$)/.test(line)) continue;
    const [, name, command] = ENTRY.exec(line.trim()) ?? [];
    if (!name || !command) throw refusalAt(file, index + 1, say('expected "name: command".'));
    if (lineOf.has(name))
      throw refusalAt(file, index + 1, say('{name} is already on line {line}.', { name, line: lineOf.get(name) }));
    lineOf.set(name, index + 1);
    // "release" is what a platform runs at a deploy, often a migration.
    processes.push({
      name,
      command,
      cwd: '.',
      env: {},
      after: [],
      port: 'auto',
      restart: 'no',
      manual: name === 'release',
    });
  }
  return {
    file,
    processes,
    isProcfile: true,
    refusal: ([name], problem) => refusalAt(file, lineOf.get(name) ?? 1, problem),
  };
}
