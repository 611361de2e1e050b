import { CommanderError } from 'commander';
import { reportFailure } from '../../base/operations/failure.ts';
import { invoker } from '../../base/operations/request.ts';
import { replaceOlderRuntime } from '../../base/socket/succession.ts';
import { openMio } from '../../base/store/mio.ts';
import { currentMachine } from '../../base/system/machine.ts';
import type { Caller } from '../../contract/caller.ts';
import { codeOf, type Failure, published } from '../../contract/errors.ts';
import { endTelling, newTelling } from '../../supervision/events/telling.ts';
import { confinement } from '../../supervision/processes/confinement.ts';
import { shellAgent } from '../../supervision/sessions/calling.ts';
import { openClient } from '../dispatch/client.ts';
import type { Cli } from './cli.ts';
import { addCommands, createProgram } from './program.ts';
import { plain, Terminal } from './terminal.ts';

function usageFailure(error: CommanderError): Failure {
  const message = error.code === 'commander.help' ? 'Name a command.' : error.message.replace(/^error: /, '');
  return { code: 'usage', message };
}

async function main(words: string[]): Promise<void> {
  const machine = currentMachine(__dirname);
  const mio = openMio(machine, 'cli', { onUpgraded: replaceOlderRuntime });
  const client = openClient(mio);
  const terminal = new Terminal(process.stdout, process.stderr);
  const program = createProgram();
  // Read from the words, since a usage error can stop the parser before it reaches the flag.
  const json = words.slice(0, words.includes('--') ? words.indexOf('--') : undefined).includes('--json');
  let interrupt: AbortController | undefined;
  let isAnswered = true;
  try {
    const caller: Caller = {
      door: 'cli',
      cwd: process.cwd(),
      env: { ...machine.env },
      pid: process.pid,
      confinement: confinement(machine),
      terminal: Boolean(process.stderr.isTTY && process.stdin.isTTY),
      ...shellAgent(mio, process.cwd()),
    };
    if (caller.sessionId) {
      const telling = newTelling();
      caller.telling = telling;
      process.stdout.prependListener('error', () => endTelling(machine, telling, false));
      process.once('exit', () => endTelling(machine, telling, isAnswered));
    }
    const cli: Cli = {
      mio,
      caller,
      terminal,
      get interrupted() {
        if (!interrupt) {
          interrupt = new AbortController();
          for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => interrupt?.abort());
        }
        return interrupt.signal;
      },
      dispatch: client.dispatch,
      invoke: invoker(client.dispatch, { caller, progress: (progress) => terminal.progress(progress) }),
      json: () => json,
      scope: () => ({ project: program.opts().project, all: program.opts().all }),
      print(result, describe) {
        const text = json ? JSON.stringify(result) : describe(result);
        if (text) terminal.line(text);
      },
    };
    addCommands(program, cli, words);
    await program.parseAsync(words.length > 0 ? words : ['--help'], { from: 'user' });
  } catch (error) {
    if (error instanceof CommanderError && error.exitCode === 0) return;
    isAnswered = false;
    const failure = error instanceof CommanderError ? usageFailure(error) : reportFailure(mio, error);
    if (json) terminal.line(JSON.stringify({ error: published(failure) }));
    else terminal.note(`mio: ${plain(failure.message)}`);
    process.exitCode = failure.code === 'usage' ? 2 : 1;
  } finally {
    await client.close();
    mio.close();
  }
}

// `mio logs ID | head` closes the pipe early.
process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : 1));
// Spares Node its orderly freeing of all memory.
process.once('beforeExit', () => process.exit());
void main(process.argv.slice(2));
