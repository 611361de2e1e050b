// What the user must see to answer a question, but the database must not keep. It lasts as long as the question.
import { readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { redact } from '../../base/redaction/redact.ts';
import { privateFolder, readTextIfPresent } from '../../base/system/home.ts';
import type { Machine } from '../../base/system/machine.ts';
import type { CommandRequest } from '../../contract/approvals.ts';
import type { Unworded } from '../../contract/message.ts';

const folderOf = (machine: Machine) => privateFolder(machine, 'run', 'questions');

export function keepQuestion(machine: Machine, id: string, text: string): void {
  writeFileSync(join(folderOf(machine), id), redact(text), { mode: 0o600 });
}

export function asAsked(machine: Machine, request: Unworded<CommandRequest>): Unworded<CommandRequest> {
  return { ...request, command: readTextIfPresent(join(folderOf(machine), request.id)) ?? request.command };
}

/** Null drops them all. */
export function dropQuestions(machine: Machine, id: string | null): void {
  const folder = folderOf(machine);
  for (const name of id === null ? readdirSync(folder) : [id]) rmSync(join(folder, name), { force: true });
}
