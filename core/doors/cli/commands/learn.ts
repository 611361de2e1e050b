import { plural } from '../../../base/system/text.ts';
import { MioError } from '../../../contract/errors.ts';
import { type HostName, hostLabel, toHostName } from '../../../contract/host-names.ts';
import type { Backlog, Learned, Lesson, Submitted } from '../../../contract/learning.ts';
import { verbatim } from '../../../contract/message.ts';
import type { Input } from '../../../contract/operations.ts';
import { objectIn } from '../../../memory/rules/study/answer.ts';
import { agrees } from '../asking.ts';
import type { AddCommands, Cli } from '../cli.ts';
import { defaultCommand } from '../groups.ts';
import { examples } from '../options.ts';
import { readStandardInput } from '../standard-input.ts';
import { plain } from '../terminal.ts';
import { describeLesson, reviewByKey } from './learn-review.ts';

const NONE_LEFT = 'No message is left to learn from.';
const HOW_TO_SUBMIT =
  'Give that JSON to "mio learn submit -" on standard input. Then run "mio learn next" again, until it says that none is left.';

function describeBacklog({ messages, batches, tokens }: Backlog): string {
  return `${plural(messages, 'message')} of yours in ${plural(batches, 'batch', 'batches')}, about ${plural(tokens, 'token')}`;
}

function describeLearned(
  { terminal }: Cli,
  { rules, decisions, pitfalls, proposals, backlog }: Learned & { backlog: Backlog },
): string {
  const row = ({ id, sessions, given, content }: Lesson) => [id, sessions || null, given, content];
  return [
    rules.length > 0 ? terminal.table(['ID', 'SAID IN', 'GIVEN TO', 'RULE'], rules.map(row)) : 'No rules yet.',
    decisions.length > 0 && `${plural(decisions.length, 'decision')}: mio search --kind decision`,
    pitfalls.length > 0 && `${plural(pitfalls.length, 'pitfall')}: mio search --type fix`,
    proposals.length > 0 && `${plural(proposals.length, 'proposal')} to accept or dismiss: mio learn review`,
    backlog.batches > 0 &&
      `An agent would find more. Not read yet: ${describeBacklog(backlog)}.\nRun "mio learn --with HOST", or tell your agent to follow "mio learn next".`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function describeSubmitted({ added, merged, superseded, refused }: Submitted): string {
  const lines = [
    ...added.map(({ id, content }) => `Learned ${id}: ${content}`),
    ...merged.map(({ id, content }) => `Known as ${id}: ${content}`),
    ...superseded.map(({ id, by }) => `Retired ${id} in favour of ${by}.`),
    ...refused.map(({ text, reason }) => `Refused: ${text} ${reason}`),
  ];
  return plain(lines.join('\n')) || 'Nothing new in this batch.';
}

async function promote(
  cli: Cli,
  id: string,
  { file, yes, dryRun }: Input<'learn.promote'> & { yes?: true },
): Promise<void> {
  let promotion = await cli.invoke('learn.promote', { id, file, dryRun: true });
  if (promotion.diff && !cli.json()) cli.terminal.line(plain(promotion.diff));
  if (promotion.diff && !dryRun && (yes || (await agrees(cli, `Add it to ${plain(promotion.path)}?`)))) {
    promotion = await cli.invoke('learn.promote', { id, file });
  }
  cli.print(promotion, ({ path, diff, written }) => {
    if (written) return plain(`Added to ${path}.`);
    return plain(diff ? `Nothing was written. With --yes, this goes into ${path}.` : `${path} has this rule already.`);
  });
}

async function agreedHost(
  cli: Cli,
  name: string,
  backlog: Backlog & { hosts: HostName[] },
  yes?: true,
): Promise<HostName> {
  const host = backlog.hosts.find((installed) => installed === toHostName(name));
  if (!host) {
    const choice = backlog.hosts.length > 0 ? `Choose one of ${backlog.hosts.join(', ')}, or tell` : 'Tell';
    throw new MioError(
      'not_found',
      verbatim(
        `"${name}" is no installed host that Mio can run headless. ${choice} your agent to follow "mio learn next".`,
      ),
    );
  }
  if (backlog.batches === 0) return host;
  const cost = `This sends ${describeBacklog(backlog)}, to the provider of ${hostLabel(host)}.`;
  if (!yes && !(await agrees(cli, `${cost} Go on?`)))
    throw new MioError('cancelled', verbatim(`Nothing was sent. ${cost} Add --yes to agree.`));
  if (yes) cli.terminal.note(cost);
  return host;
}

async function learnWith(cli: Cli, name: string, yes?: true): Promise<void> {
  const backlog = await cli.invoke('learn.backlog', cli.scope());
  const host = await agreedHost(cli, name, backlog, yes);
  const all: Submitted = { added: [], merged: [], superseded: [], refused: [] };
  // No more than was agreed to, should the history grow meanwhile.
  for (let done = 0; done < backlog.batches && !cli.interrupted.aborted; done++) {
    cli.terminal.progress({ message: `${hostLabel(host)} is reading batch ${done + 1} of ${backlog.batches}` });
    const { result } = await cli.invoke('learn.run', { ...cli.scope(), host });
    if (!result) break;
    if (!cli.json()) cli.terminal.line(describeSubmitted(result));
    all.added.push(...result.added);
    all.merged.push(...result.merged);
    all.superseded.push(...result.superseded);
    all.refused.push(...result.refused);
  }
  cli.print(all, ({ added }) =>
    backlog.batches > 0 ? `Learned ${added.length} new. "mio learn" lists the rules.` : NONE_LEFT,
  );
}

export const addLearnCommands: AddCommands = (program, cli) => {
  const learn = program
    .command('learn')
    .description('the rules that Mio has learned from what you told agents')
    .addHelpText('after', examples('mio learn review', 'mio learn --with codex', 'mio learn promote mem_3fa9c2d41b07'));

  defaultCommand(learn, 'list')
    .description('list the rules, and what is left to learn from')
    .option('--with <host>', 'have this agent read your past messages, after showing how much is sent')
    .option('-y, --yes', 'send without asking')
    .action(async (options: { with?: string; yes?: true }) => {
      if (options.with) return learnWith(cli, options.with, options.yes);
      const [learned, backlog] = [
        await cli.invoke('learn.list', cli.scope()),
        await cli.invoke('learn.backlog', cli.scope()),
      ];
      cli.print({ ...learned, backlog }, (all) => describeLearned(cli, all));
    });

  learn
    .command('review')
    .description('accept, edit or dismiss proposed rules, with one key each')
    .action(async () => {
      const { proposals } = await cli.invoke('learn.list', cli.scope());
      if (proposals.length > 0 && cli.caller.terminal && !cli.json()) return reviewByKey(cli, proposals);
      const blocks = proposals.map((proposal) => describeLesson(cli, proposal));
      const hint = 'Decide with "mio learn accept ID" or "mio learn dismiss ID".';
      cli.print({ proposals }, () => (blocks.length > 0 ? [...blocks, hint].join('\n\n') : 'No proposals.'));
    });

  learn
    .command('accept <id> [wording...]')
    .description('make a proposal a rule, as it is or in other words')
    .action(async (id: string, words: string[]) => {
      const rule = await cli.invoke('learn.accept', { id, content: words.join(' ') || undefined });
      cli.print(rule, () => plain(`${rule.id} is a rule: ${rule.content}`));
    });

  learn
    .command('dismiss <id>')
    .description('dismiss a proposal, a rule or a pitfall, so that it is not learned again')
    .option('--undo', 'take a dismissal back')
    .action(async (id: string, { undo }: { undo?: boolean }) => {
      cli.print(await cli.invoke('learn.dismiss', { id, dismissed: !undo }), () =>
        undo ? 'It is back.' : `Dismissed. "mio learn dismiss ${id} --undo" takes that back.`,
      );
    });

  learn
    .command('next')
    .description('for an agent: print instructions and the next batch of your messages')
    .action(async () => {
      const next = await cli.invoke('learn.next', cli.scope());
      cli.print(next, ({ batch }) => (batch ? `${plain(batch.text)}\n${HOW_TO_SUBMIT}` : NONE_LEFT));
    });

  learn
    .command('submit <json>')
    .description('for an agent: hand in what it found in a batch; - reads standard input')
    .action(async (json: string) => {
      const { batch, rules } = objectIn(json === '-' ? await readStandardInput() : json);
      // The operation checks them.
      cli.print(await cli.invoke('learn.submit', { batch, rules } as Input<'learn.submit'>), describeSubmitted);
    });

  learn
    .command('promote <id>')
    .description("add a rule to the project's AGENTS.md or CLAUDE.md, after showing the diff")
    .option('--file <name>', 'AGENTS.md, CLAUDE.md or GEMINI.md')
    .option('--dry-run', 'only show the diff')
    .option('-y, --yes', 'write without asking')
    .action((id: string, options) => promote(cli, id, options));
};
