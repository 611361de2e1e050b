import { setTimeout as sleep } from 'node:timers/promises';
import { invoker } from '../../../base/operations/request.ts';
import { type CommandRequest, READ_PURPOSE } from '../../../contract/approvals.ts';
import { messageOf } from '../../../contract/errors.ts';
import { hostLabel } from '../../../contract/host-names.ts';
import { INPUT_PURPOSE } from '../../../contract/terminals.ts';
import { askLine, isYes } from '../asking.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { defaultCommand } from '../groups.ts';
import { examples, toNumber } from '../options.ts';
import { relativeTime } from '../terminal.ts';

const POLL_MS = 300;

/** Control and direction characters are spelt out, so that the command shown is the command that runs. */
function visible(command: string): string {
  return command.replace(/[^\P{Cc}\n]|\p{Cf}/gu, (character) => `\\u{${character.codePointAt(0)?.toString(16)}}`);
}

const asker = ({ host, door }: CommandRequest) => (host ? hostLabel(host) : door);

async function watchApprovals(cli: Cli): Promise<void> {
  const over = new AbortController();
  const signal = AbortSignal.any([cli.interrupted, over.signal]);
  const attending = invoker(cli.dispatch, { caller: cli.caller, signal })('approvals.attend', {}).finally(() =>
    over.abort(),
  );
  async function answerAll(): Promise<void> {
    cli.terminal.note('Waiting for commands to approve. Ctrl-C ends this.');
    while (!signal.aborted) {
      const [request] = (await cli.invoke('approvals.list', {})).approvals;
      if (!request) {
        await sleep(POLL_MS);
        continue;
      }
      const isRead = request.purpose === READ_PURPOSE;
      const wish = isRead
        ? 'read a file'
        : request.purpose.startsWith(INPUT_PURPOSE)
          ? `send ${visible(request.purpose)}`
          : 'run';
      cli.terminal.note(
        `\n${asker(request)} asks to ${wish}, in ${visible(request.cwd)}:\n\n${visible(request.command)}\n`,
      );
      const answer = await askLine(`Allow it ${isRead ? 'while its watch lasts' : 'once'}? [y/N] `, { signal });
      if (answer === undefined) return over.abort();
      await cli
        .invoke('approvals.answer', { id: request.id, approve: isYes(answer) })
        .catch((error) => cli.terminal.note(messageOf(error)));
    }
  }
  await Promise.all([attending, answerAll()]);
}

export const addApprovalCommands: AddCommands = (program, cli) => {
  const { terminal } = cli;
  const when = ({ requestedAt }: CommandRequest) => relativeTime(requestedAt, cli.mio.machine.now());

  const approvals = program
    .command('approvals')
    .description(
      'answer agents that ask to watch a file outside their project, or to run a command (with commands: ask)',
    )
    .addHelpText('after', examples('mio approvals --watch', 'mio approvals approve cmd_1a2b3c4d5e6f'));
  defaultCommand(approvals, 'list')
    .description('list the commands that wait for an answer')
    .option('--watch', 'stay, and ask about each command as it comes')
    .action(async ({ watch }: { watch?: boolean }) => {
      if (watch) return watchApprovals(cli);
      cli.print(await cli.invoke('approvals.list', {}), ({ approvals: waiting }) =>
        waiting.length === 0
          ? 'No command waits for approval.'
          : waiting
              .map((request) =>
                terminal.fields({
                  Id: request.id,
                  From: `${asker(request)}, ${when(request)}`,
                  Folder: request.cwd,
                  [request.purpose === READ_PURPOSE ? 'File' : 'Command']: visible(request.command),
                }),
              )
              .join('\n\n'),
      );
    });
  for (const verb of ['approve', 'reject']) {
    approvals
      .command(`${verb} <id>`)
      .description(`${verb} a waiting command; needs a terminal`)
      .action(async (id: string) => {
        cli.print(
          await cli.invoke('approvals.answer', { id, approve: verb === 'approve' }),
          ({ reason }) => reason ?? '',
        );
      });
  }

  program
    .command('audit')
    .description('list the commands that were run or refused through Mio')
    .option('--limit <n>', 'how many, newest first', toNumber)
    .addHelpText('after', examples('mio audit --all --limit 20'))
    .action(async ({ limit }: { limit?: number }) => {
      cli.print(await cli.invoke('audit.list', { ...cli.scope(), limit }), ({ entries }) =>
        entries.length === 0
          ? 'No command has been run through Mio here.'
          : terminal.table(
              ['WHEN', 'FROM', 'FOR', 'DECISION', 'COMMAND'],
              entries.map((entry) => [
                when(entry),
                asker(entry),
                entry.purpose,
                entry.decision,
                visible(entry.command),
              ]),
            ),
      );
    });
};
