import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { writeFile } from '../../base/config-files/write-file.ts';
import { listProjects } from '../../base/projects/catalog.ts';
import { projectOf } from '../../base/projects/identity.ts';
import { realFolder } from '../../base/projects/locate.ts';
import type { Mio } from '../../base/store/mio.ts';
import { privateFolder } from '../../base/system/home.ts';
import { newId } from '../../base/system/ids.ts';
import { MioError, reasonOf } from '../../contract/errors.ts';
import type { Leftover, OldProblem } from '../../contract/legacy.ts';
import type { Message, Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import { BLOCK_NOTICE } from '../../memory/write-back/block.ts';
import { hasImported, importLegacyHome } from './import.ts';
import { isOldHome } from './old-home.ts';
import { observerPidFile, oldObserverPid } from './old-observer.ts';

const RULE_FILES = ['AGENTS.md', 'CLAUDE.md'];
const STOP_WAIT_MS = 3000;

/** Both markers on lines of their own. A second opening marker restarts the match, so an unclosed one takes nothing. */
const OLD_BLOCK =
  /(?:(?<=\n)\r?\n)?(?<=^|\xef\xbb\xbf)<!-- (MIO_CONTEXT|MIO_INTELLIGENCE)_BEGIN -->\r?\n(?:(?!<!-- \1_BEGIN).*\r?\n)*?<!-- \1_END -->(?:\r?\n|$)/gm;

/** Latin-1 gives back every byte, whatever the file's encoding. */
function readBytes(path: string): string {
  try {
    return statSync(path).isFile() ? readFileSync(path, 'latin1') : '';
  } catch {
    return '';
  }
}

/** Mio's own write-back uses the same markers. */
function withoutOldBlocks(text: string): string {
  return text.replace(OLD_BLOCK, (block) => (block.includes(BLOCK_NOTICE) ? block : ''));
}

function inFolder({ store }: Mio, root: string): Unworded<Leftover>[] {
  const leftovers = RULE_FILES.map((name) => realFolder(join(root, name)))
    .filter((path) => readBytes(path) !== withoutOldBlocks(readBytes(path)))
    .map((path): Unworded<Leftover> => {
      const message = say('{path} holds a block written by mio-agent-runtime, which agents still read.', { path });
      return { kind: 'old-block', path, message, fixable: true };
    });
  // Without MIO_DATA_DIR, the old server kept its records in the folder it was started in.
  const path = join(root, '.mio-intelligence');
  if (isOldHome(path) && !hasImported(store, path)) {
    const message = say('{path} holds records of mio-agent-runtime that have not been imported.', { path });
    leftovers.push({ kind: 'old-store', path, message, fixable: true });
  }
  return leftovers;
}

function importProblems({ store }: Mio): Unworded<Leftover>[] {
  return store.all<{ folder: string; problems: string }>('SELECT * FROM legacy_imports').flatMap((row) => {
    const [first]: Unworded<OldProblem>[] = JSON.parse(row.problems);
    if (!first || !existsSync(first.file)) return [];
    const message = say(
      'Not all of {folder} was imported. {file}:{line}: {message} "mio import" lists every such line.',
      { folder: row.folder, file: basename(first.file), line: first.line, message: first.message },
    );
    return [{ kind: 'import-problems', path: row.folder, message, fixable: false }];
  });
}

/** Looks in `MIO_HOME`, in every known project and in that of `cwd`. */
export async function findLeftovers(mio: Mio, cwd: string | null): Promise<Unworded<Leftover>[]> {
  const roots = [...listProjects(mio.store).flatMap(({ roots }) => roots), cwd && projectOf(mio, cwd).root, cwd];
  const found = roots.flatMap((root) => (root ? inFolder(mio, root) : []));
  const leftovers = [...new Map(found.map((leftover) => [leftover.path, leftover])).values(), ...importProblems(mio)];
  const pid = await oldObserverPid(mio.machine);
  if (!pid) return leftovers;
  const message = say('The observer of mio-agent-runtime is still running (pid {pid}) and writing into repositories.', {
    pid,
  });
  return [{ kind: 'old-observer', path: observerPidFile(mio.machine), pid, message, fixable: true }, ...leftovers];
}

async function stopOldObserver(mio: Mio): Promise<void> {
  const pid = await oldObserverPid(mio.machine);
  if (pid) process.kill(pid);
  const deadline = performance.now() + STOP_WAIT_MS;
  while (await oldObserverPid(mio.machine)) {
    if (performance.now() > deadline)
      throw new MioError('conflict', say('The old observer (pid {pid}) did not stop.', { pid }));
    await sleep(50);
  }
  // It has gone on writing since the first import.
  importLegacyHome(mio, mio.machine.mioHome);
}

function removeBlocks({ machine, store }: Mio, path: string): void {
  const before = readBytes(path);
  const after = withoutOldBlocks(before);
  if (after === before) return;
  const backup = join(privateFolder(machine, 'old-blocks'), newId(basename(path)));
  writeFileSync(backup, before, { encoding: 'latin1', mode: 0o600 });
  store.write([], () => writeFile(machine, path, Buffer.from(after, 'latin1')));
}

export async function cleanLeftover(mio: Mio, { kind, path }: Unworded<Leftover>): Promise<void> {
  if (kind === 'old-observer') await stopOldObserver(mio);
  if (kind === 'old-block') removeBlocks(mio, path);
  if (kind === 'old-store') importLegacyHome(mio, path);
}

function describeCleaned({ kind, path }: Unworded<Leftover>): Message {
  if (kind === 'old-observer') return say('Stopped the old observer named in {path}.', { path });
  return kind === 'old-block' ? say('Removed the old block from {path}.', { path }) : say('Imported {path}.', { path });
}

export async function cleanLeftovers(mio: Mio, cwd: string | null): Promise<{ fixed: Message[]; failures: Message[] }> {
  const fixed: Message[] = [];
  const failures: Message[] = [];
  for (const leftover of await findLeftovers(mio, cwd)) {
    if (!leftover.fixable) continue;
    try {
      await cleanLeftover(mio, leftover);
      fixed.push(describeCleaned(leftover));
    } catch (error) {
      failures.push(reasonOf(error));
    }
  }
  return { fixed, failures };
}
