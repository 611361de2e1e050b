import { redact } from '../../base/redaction/redact.ts';
import { optionValues, readArguments } from '../../base/shell/options.ts';
import type { SimpleCommand } from '../../base/shell/shell.ts';
import { clip, oneLine } from '../../base/system/text.ts';
import type { Commit } from '../../contract/turns.ts';
import { gitCall } from './git-call.ts';
import type { Ending } from './judge.ts';

const MAX_COMMITS = 100;
const MAX_SUBJECT = 300;

/** `[main (root-commit) 1a2b3c4] Subject`. What stands before the hash is translated. */
const MADE = /^\[[^\s\]][^\n]{0,250}? ([\da-f]{7,64})\] (.*)/gm;
const MAKES_COMMITS = /^(?:commit|cherry-pick|revert|merge|rebase|ci|cm)$/;
/** What these print may quote an old commit. */
const ONLY_READS = /^(?:git|gh|cat|echo|printf|[ef]?grep|rg|head|tail|sed|awk|jq|ls|find|cd)$/;
const MESSAGE = /^(?:-[a-zA-Z]*m|--message)$/;
const MESSAGE_FILE = /^(?:-[a-z]*F|--file)$/;
const VALUED = /^(?:-[a-zA-Z]*[mF]|-[cC]|--(?:message|file|author|date|trailer|fixup|squash))$/;
const COUNTED_CHANGES = /^ *(?:\d+ files? changed|(?:create|delete) mode \d)/m;
const REFUSED = /nothing (?:added )?to commit|no changes added|^(?:fatal|error|aborting)\b|\bfailed\b|\bCONFLICT\b/im;

const storedSubject = (subject: string) => clip(redact(oneLine(subject.slice(0, 20_000))), MAX_SUBJECT).toWellFormed();

/** As git has it: the first paragraph. Empty where the line does not spell it out. */
function typedSubject(args: string[], input: string | undefined): string {
  const given = readArguments(
    args.flatMap((word) => /^(-[aqsn]*m)(.+)/s.exec(word)?.slice(1) ?? word),
    VALUED,
  );
  const message = optionValues(given, MESSAGE)[0] ?? (optionValues(given, MESSAGE_FILE).length > 0 ? input : '') ?? '';
  return /^\$[({\w]/.test(message) ? '' : storedSubject(message.trim().split(/\n\s*\n/, 1)[0] ?? '');
}

/** The commits of one turn. */
export class CommitLog {
  readonly #commits: Commit[] = [];
  /** Whether the latest of them is still the one checked out. */
  #isHead = false;

  get commits(): Commit[] {
    return this.#commits.filter(({ hash, subject }) => hash || subject).map((commit) => ({ ...commit }));
  }

  /** Whether a command that only reads may yet show the hash of a quiet commit. */
  get lacksHash(): boolean {
    return this.#commits.at(-1)?.hash === null;
  }

  take(commands: SimpleCommand[], ending: Ending): void {
    const { output = '' } = ending;
    const mayCommit = commands.some(
      (command) =>
        MAKES_COMMITS.test(gitCall(command)?.verb ?? '') ||
        (!ONLY_READS.test(command.program) &&
          [command.program, ...command.args].some((word) => /commit|release/.test(word))),
    );
    if (mayCommit) this.#takeMade(commands, ending);
    if (this.lacksHash) this.#takeHashes(commands, output);
  }

  #takeMade(commands: SimpleCommand[], ending: Ending): void {
    const { exitCode, output = '' } = ending;
    const printed = Array.from(output.matchAll(MADE), ([, hash = '', subject = '']) => ({
      hash,
      subject: storedSubject(subject),
    }));
    const calls = commands.filter(
      (command) => gitCall(command)?.verb === 'commit' && !command.args.includes('--dry-run'),
    );
    for (const command of calls.slice(0, MAX_COMMITS)) {
      const subject = typedSubject(gitCall(command)?.args ?? [], command.input);
      const amends = command.args.includes('--amend') && { amends: true as const };
      const isQuiet = command.args.some((word) => /^(?:-[asn]*q[asnm]*|--quiet)$/.test(word));
      const isHidden = isQuiet || command.pipedTo.length > 0 || command.outputs.length > 0;
      const named = subject ? printed.findIndex((commit) => commit.subject === subject) : -1;
      // A hook or a variable may have changed the subject.
      const at = named < 0 && printed.length > 0 && (!isHidden || calls.length === 1) && !isQuiet ? 0 : named;
      if (at >= 0) {
        for (const earlier of printed.splice(0, at)) this.#add(earlier);
        this.#add({ ...(printed.shift() as Commit), ...amends });
        continue;
      }
      // Cursor keeps no results, so there a commit is taken to have worked, and a second try to be the same one.
      const isUntold = exitCode === null && ending.output === undefined && this.#commits.at(-1)?.subject !== subject;
      const worked =
        isUntold ||
        (exitCode === 0 && command.passesWithLine) ||
        (isHidden && !command.isDetached && COUNTED_CHANGES.test(output) && !REFUSED.test(output)) ||
        (isHidden && !command.isDetached && exitCode === 0 && !REFUSED.test(output)) ||
        (isQuiet &&
          commands.slice(commands.indexOf(command)).some((later) => gitCall(later)?.verb === 'push') &&
          /^To \S+$/m.test(output) &&
          command.failsLine);
      if (worked)
        this.#add({ hash: null, subject: subject || (amends && this.#commits.at(-1)?.subject) || '', ...amends });
    }
    for (const commit of printed) this.#add(commit);
  }

  /** From `git log --oneline` and its like by the subject, and from what names the latest commit. */
  #takeHashes(commands: SimpleCommand[], output: string): void {
    const calls = commands.flatMap((command) => gitCall(command) ?? []);
    const since = calls.slice(calls.findLastIndex(({ verb }) => verb === 'commit') + 1);
    const latest = this.#commits.at(-1) as Commit;
    if (since.some(({ verb }) => /^(?:log|show)$/.test(verb))) {
      const listed = [
        ...output.matchAll(/^(?:\* )?([\da-f]{7,64}) (?:\((?:HEAD|tag:|origin\/)[^\n)]*\) )?(.+)/gm),
        ...output.matchAll(/^commit ([\da-f]{40,64}).*\n(?:\w+: .*\n){1,6}\n {4}(.+)/gm),
      ]
        .slice(0, MAX_COMMITS)
        .map(([, hash = '', subject = '']) => ({ hash, subject: storedSubject(subject) }));
      for (const commit of this.#commits.toReversed()) {
        const at = listed.findIndex(
          ({ subject }) => subject === commit.subject || (commit === latest && !commit.subject),
        );
        const [found] = at < 0 ? [] : listed.splice(at, 1);
        if (found && !commit.hash && !this.#has(found.hash)) Object.assign(commit, found);
      }
    }
    if (since.some(({ verb }) => /^(?:checkout|switch|pull|merge|rebase|reset|cherry-pick)$/.test(verb)))
      this.#isHead = false;
    if (latest.hash || !this.#isHead) return;
    const asksHead = since.some(
      ({ verb, args }) =>
        (verb === 'rev-parse' && args.at(-1) === 'HEAD') ||
        (verb === 'log' && args.includes('-1') && args.every((word) => word.startsWith('-'))),
    );
    const pushed = since.some(({ verb }) => verb === 'push')
      ? [...output.matchAll(/^[ +]*[\da-f]{7,}\.{2,3}([\da-f]{7,64}) /gm)]
      : [];
    const named = [...pushed, ...(asksHead ? output.matchAll(/^([\da-f]{7,64})$/gm) : [])].at(-1)?.[1];
    if (named && pushed.length <= 1 && !this.#has(named)) latest.hash = named;
  }

  #has(hash: string): boolean {
    return this.#commits.some(
      (commit) => commit.hash && (commit.hash.startsWith(hash) || hash.startsWith(commit.hash)),
    );
  }

  #add(commit: Commit): void {
    if (commit.hash && this.#has(commit.hash)) return;
    if (this.#commits.push(commit) > MAX_COMMITS) this.#commits.splice(MAX_COMMITS / 2, 1);
    this.#isHead = true;
  }
}
