import { plural } from '../../../base/system/text.ts';
import type { InjectionLog, InjectionTotals, PolicyAdvice } from '../../../contract/recall.ts';
import { namedOwner } from '../../../supervision/sessions/choose.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { examples, toNumber } from '../options.ts';
import { plain, relativeTime } from '../terminal.ts';
import { describeResult } from './search.ts';

const RISK_STYLES = { high: 'red', moderate: 'yellow', low: 'green', unknown: 'dim' } as const;

function size({ count, bytes, tokens }: InjectionTotals): string {
  return `${plural(count, 'injection')}, ${plural(bytes, 'byte')} (about ${plural(tokens, 'token')})`;
}

function describeLog({ terminal, mio }: Cli, { sessions, totals }: InjectionLog): string {
  if (sessions.length === 0) return 'No agent has been told anything unasked.';
  const blocks = sessions.map((session) => {
    const lines = session.injections.flatMap(({ timestamp, reason, bytes, items }) => [
      `  ${reason}, ${relativeTime(timestamp, mio.machine.now())}: ${plural(bytes, 'byte')}`,
      ...items.map((item) => plain(`    ${item.id} (${item.reason}) ${item.preview}`)),
    ]);
    const heading = terminal.style('bold', plain(`${session.host} ${session.sessionId}`));
    return [`${heading}  ${size(session)}`, ...lines].join('\n');
  });
  return [...blocks, `In ${plural(totals.sessions, 'session')}: ${size(totals)}.`].join('\n\n');
}

function describeAdvice(cli: Cli, { risk, advice, history, notes }: PolicyAdvice): string {
  const failures = history.recentFailures.map(({ timestamp, host, error }) =>
    plain(`  ${relativeTime(timestamp, cli.mio.machine.now())}, ${host}: ${error}`),
  );
  const verdict = [`Risk: ${cli.terminal.style(RISK_STYLES[risk], risk)}`, plain(advice), ...failures].join('\n');
  return [verdict, ...notes.map((note) => describeResult(cli, note))].join('\n\n');
}

export const addRecallCommands: AddCommands = (program, cli) => {
  program
    .command('injections')
    .description('show what agents were told unasked, with its size and reason')
    .option('--host <host>', 'only this agent')
    .option('--session <id>', 'only this session')
    .option('--limit <n>', 'how many sessions (default: 20)', toNumber)
    .addHelpText('after', examples('mio injections --all --host codex'))
    .action(async ({ host, session, limit }: { host?: string; session?: string; limit?: number }) => {
      const sessionId = session && namedOwner(cli.mio, session);
      const log = await cli.invoke('injections.list', { ...cli.scope(), host, sessionId, limit });
      cli.print(log, () => describeLog(cli, log));
    });

  program
    .command('policy <action...>')
    .description("check a command's dangers, past failures and related notes, without running it")
    .allowUnknownOption()
    .addHelpText('after', examples('mio policy "git push --force origin main"', 'mio policy -- npm run migrate --all'))
    .action(async (words: string[]) => {
      // mio-agent-runtime spelled it "policy check".
      const action = words.slice(words[0] === 'check' && words[1] ? 1 : 0).join(' ');
      cli.print(await cli.invoke('policy.check', { ...cli.scope(), action }), (advice) => describeAdvice(cli, advice));
    });
};
