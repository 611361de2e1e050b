import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { folderAndParents, locate, realFolder } from '../../../base/projects/locate.ts';
import { decodeText } from '../../../base/system/decode.ts';
import type { Machine } from '../../../base/system/machine.ts';
import { statOf } from '../../../base/system/stat.ts';
import { MioError } from '../../../contract/errors.ts';
import { say } from '../../../contract/message.ts';
import { checkDefinition, type Definition } from './definition.ts';
import { parseProcfile } from './procfile.ts';

/** A project with both Procfiles keeps the plain one for production. */
const STACK_FILES = ['mio.yaml', 'mio.yml', 'Procfile.dev', 'Procfile'];

const LARGEST_FILE_KB = 128;
const MOST_VARIABLES = 500;

export function stackFileIn(folder: string): string | undefined {
  return STACK_FILES.map((name) => join(folder, name)).find((path) => statOf(path)?.isFile());
}

/** The folder and its parents as far as its worktree's root, or outside a repository as far as the home folder. */
export function foldersToSearch({ home }: Machine, folder: string): string[] {
  const { root, gitFolder } = locate(folder, home);
  const all = [...folderAndParents(realFolder(folder))];
  const top = all.indexOf(gitFolder ? root : realFolder(home));
  return all.slice(0, Math.max(top, 0) + 1);
}

function readText(path: string): string {
  if (Number(statOf(path)?.size) > LARGEST_FILE_KB * 1024) {
    throw new MioError('limit_exceeded', say('{path} is larger than {limit} KB.', { path, limit: LARGEST_FILE_KB }));
  }
  return decodeText(readFileSync(path), path).replace(/\r\n?/g, '\n');
}

export async function readDefinition(file: string): Promise<Definition> {
  const parse = basename(file).startsWith('Procfile') ? parseProcfile : (await import('./mio-yaml.ts')).parseMioYaml;
  const definition = parse(file, readText(file));
  checkDefinition(definition);
  return definition;
}

/** The `.env` beside a stack's file. A folder of that name is somebody's Python environment. */
export async function readEnvFile(stackFile: string): Promise<Record<string, string>> {
  const path = join(dirname(stackFile), '.env');
  if (!statOf(path)?.isFile()) return {};
  const variables = (await import('dotenv')).parse(readText(path));
  if (Object.keys(variables).length <= MOST_VARIABLES) return variables;
  throw new MioError(
    'limit_exceeded',
    say('{path} sets more than {limit} variables.', { path, limit: MOST_VARIABLES }),
  );
}
