import { statSync } from 'node:fs';
import type { Handlers } from '../../base/operations/handlers.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { listBackups } from '../../base/store/backups.ts';
import { MioError } from '../../contract/errors.ts';
import { say } from '../../contract/message.ts';
import { backUp } from './backup.ts';
import { exportToFile, exportToStream } from './export.ts';
import { fromStandardInput, isStandardStream, located, toStandardOutput, toWrite } from './files.ts';
import { forget } from './forget.ts';
import { importExport } from './import.ts';
import { redactNotesEverywhere } from './redact-anew.ts';
import { restore } from './restore.ts';

const STANDARD_INPUT = 'Standard input';
const MARKDOWN_FILE = /\.(?:md|markdown)$/i;

export const dataHandlers = {
  'data.forget': ({ ids }, call) => forget(ids, call),
  'memory.redact': ({ ids }, { mio }) => redactNotesEverywhere(mio, ids),
  'data.export': async (input, call) => {
    const format = input.format ?? (MARKDOWN_FILE.test(input.path) ? 'markdown' : 'jsonl');
    const place = input.project ? scopedProject(call, input) : null;
    const wanted = { format, projectId: place?.id ?? null, notesOnly: input.notesOnly };
    if (isStandardStream(call, input.path)) {
      return { exported: await exportToStream(call.mio, wanted, process.stdout), path: '-' };
    }
    const path = toWrite(call, input.path);
    return { exported: exportToFile(call.mio, wanted, path, input.overwrite), path };
  },
  'data.import': async (input, call) => {
    if (isStandardStream(call, input.path)) {
      return fromStandardInput(call, (path) => importExport(path, call, STANDARD_INPUT));
    }
    const path = located(call, input.path ?? call.mio.machine.mioHome);
    const found = statSync(path, { throwIfNoEntry: false });
    if (!found && input.path) throw new MioError('not_found', say('There is no file or folder {path}.', { path }));
    if (found?.isFile() && MARKDOWN_FILE.test(path)) {
      return (await import('./markdown-import.ts')).importMarkdownFile(path, input, call);
    }
    if (input.scope)
      throw new MioError('invalid_input', say('Only the notes of a Markdown file can be given a scope.'));
    if (found && !found.isDirectory()) return importExport(path, call);
    return call.invoke('legacy.import', input.path ? { folder: path } : {}, 'unworded');
  },
  'data.backups': (_, { mio }) => ({ backups: listBackups(mio.machine) }),
  'data.backup': async ({ path }, call) =>
    isStandardStream(call, path)
      ? { ...(await toStandardOutput(call, (copy) => backUp(call.mio, 'manual', copy))), path: '-' }
      : backUp(call.mio, 'manual', path && toWrite(call, path)),
  'data.restore': ({ path }, call) =>
    isStandardStream(call, path)
      ? fromStandardInput(call, (copy) => restore(call.mio, copy, STANDARD_INPUT))
      : restore(call.mio, path && located(call, path)),
} satisfies Handlers;
