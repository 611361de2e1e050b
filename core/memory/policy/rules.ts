import type { SimpleCommand } from '../../base/shell/shell.ts';
import { say, type Unworded } from '../../contract/message.ts';
import type { PolicyWarning } from '../../contract/recall.ts';
import { readAction } from './action.ts';

interface Rule extends Unworded<PolicyWarning> {
  /** Tried on each command, written out as its program and arguments with one space after each. */
  command?: RegExp;
  applies?(command: SimpleCommand): boolean;
  /** Tried on all that the commands are given, for SQL and for actions described in words. */
  text?: RegExp;
}

const DOWNLOADER = /^(?:curl|wget|iwr|irm|invoke-webrequest|invoke-restmethod)$/;
const SHELL = /^(?:(?:ba|z|da|k|fi)?sh|iex|invoke-expression|pwsh|powershell)$/;
const INTERPRETER = /^(?:python[\d.]*|node|ruby|perl|php)$/;
const REBUILDABLE =
  /^(?:\.\/)?(?:\w[\w.-]*\/)*(?:node_modules|dist|build|out|target|coverage|__pycache__|\.(?:next|nuxt|cache|turbo|pytest_cache|venv))\/?\*?$/;
const GIT = 'git (?:-[Cc] \\S+ |--\\S+ )*';

/** What a recursive delete would remove; undefined for any other command. */
function deletedTrees({ program, args }: SimpleCommand): string[] | undefined {
  const recursive =
    (/^(?:rm|remove-item|ri)$/.test(program) &&
      args.some((arg) => /^-(?:[dfiv]*r[dfivr]*|-recursive|recurse)$/i.test(arg))) ||
    (/^(?:rd|rmdir|del)$/.test(program) && args.some((arg) => /^\/s\b/i.test(arg)));
  return recursive || program === 'rimraf' ? args.filter((arg) => !/^-|^\/[sqf]$/i.test(arg)) : undefined;
}

const onlyBuildOutput = (trees: string[]) => trees.length > 0 && trees.every((tree) => REBUILDABLE.test(tree));

const RULES: Rule[] = [
  {
    rule: 'recursive-delete',
    risk: 'high',
    message: say('Deletes a whole tree, with no way back.'),
    safer: say('List what it would remove first, and make sure that no variable in the path can be empty.'),
    applies: (command) => {
      const trees = deletedTrees(command);
      return trees !== undefined && !onlyBuildOutput(trees);
    },
    command: /^(?:find .* -(?:delete|exec rm) |rsync .*--delete|aws s3 (?:rm .*--recursive|rb ))/,
    text: /\b(?:recursively (?:delete|remove)|(?:delete|remove)\b.{0,80}\brecursively|shutil\.rmtree)\b/i,
  },
  {
    rule: 'delete-build-output',
    risk: 'moderate',
    message: say('Deletes a tree that can usually be built again.'),
    safer: say('Check that nothing in it was made by hand.'),
    applies: (command) => onlyBuildOutput(deletedTrees(command) ?? []),
  },
  {
    rule: 'force-push',
    risk: 'high',
    message: say("Overwrites the remote branch, and with it other people's commits."),
    safer: say('Use --force-with-lease, and only on a branch of your own.'),
    command: new RegExp(`^${GIT}push (?:\\S+ )*?(?:--force|--mirror|-[uvq]*f[uvq]*|\\+\\S+) `),
    text: /\bforce[- ]push/i,
  },
  {
    rule: 'rewrite-history',
    risk: 'moderate',
    message: say('Rewrites or removes history that others may have.'),
    safer: say('Make sure that nobody else works on the branch.'),
    command: new RegExp(
      `^${GIT}(?:push (?:\\S+ )*?(?:--force-with-lease\\S*|--delete|-d|:\\S+)|filter-(?:branch|repo)|branch (?:\\S+ )*?-D) `,
    ),
  },
  {
    rule: 'discard-work',
    risk: 'high',
    message: say('Throws away work that was never committed.'),
    safer: say('Look at "git status" first, and commit or stash what should stay.'),
    command: new RegExp(
      `^${GIT}(?:reset (?:\\S+ )*?--hard|clean (?!.*(?:-[dfxX]*n|--dry-run))(?:\\S+ )*?(?:-[dxX]*f[dfxX]*|--force)|(?:checkout|restore) (?!--staged)(?:\\S+ )*?(?:\\.|--|-f|--force)|restore (?!.*(?:--staged|-S) )\\S+|worktree remove (?:\\S+ )*?(?:-f|--force)|stash (?:clear|drop)) `,
    ),
  },
  {
    rule: 'skip-checks',
    risk: 'moderate',
    message: say("Skips the repository's own checks."),
    safer: say('Fix what the hook reports.'),
    command: new RegExp(`^${GIT}(?:(?:commit|push) (?:\\S+ )*?--no-verify|commit (?:\\S+ )*?-a?nm?) `),
  },
  {
    rule: 'drop-data',
    risk: 'high',
    message: say('Destroys a table, a database or all of its rows.'),
    safer: say('Check which database this connects to, and take a backup.'),
    command:
      /^(?:dropdb |redis-cli .*flush(?:all|db) |prisma migrate reset |supabase db reset |\S+ (?:\S+ )*?(?:db:(?:drop|reset)|migrate:fresh) )/i,
    text: /(?<!drag.(?:and|n|&).)\bdrop (?:the )?(?:\w+ )?(?:table|database|schema|column)s?\b|\btruncate (?:the )?(?:\w+ )?table\b|\b(?:delete from|truncate) [\w."`]+ ?(?:cascade ?)?(?:;|["']|$)|\bupdate [\w."`]+ set\b(?![^;]{0,2000}\bwhere\b)|\.dropDatabase\(/i,
  },
  {
    rule: 'pipe-to-shell',
    risk: 'high',
    message: say('Runs code from the network unread.'),
    safer: say('Download it to a file, read it, then run it.'),
    applies: ({ program, args, pipedFrom }) =>
      pipedFrom.some((source) => DOWNLOADER.test(source.program)) &&
      (SHELL.test(program) || (INTERPRETER.test(program) && (args[0] ?? '-') === '-')),
    text: /(?:\b(?:(?:ba|z)?sh|source|eval|iex)|^\.) (?:-\w+ )?["']?(?:[<$]?\(|`) ?(?:curl|wget|iwr|irm)\b/i,
  },
  {
    rule: 'overwrite-disk',
    risk: 'high',
    message: say('Overwrites a disk.'),
    safer: say('Check the device name first.'),
    command: /^(?:mkfs\S* |wipefs |diskutil erase|format [a-z]: |dd (?:\S+ )*?of=\/dev\/(?!null|stdout))/i,
  },
  {
    rule: 'destroy-infrastructure',
    risk: 'high',
    message: say('Removes running infrastructure, or volumes with their data.'),
    safer: say('Check the target environment, and look at a plan or a dry run first.'),
    command:
      /^(?:(?:terraform|tofu|pulumi|cdk) (?:\S+ )*?-?destroy |kubectl (?:\S+ )*?delete (?!.*--dry-run)|gh repo delete |helm (?:uninstall|delete) |docker (?:volume (?:rm|prune)|system prune) |docker[ -]compose (?:\S+ )*?down (?:\S+ )*?(?:-v|--volumes) )/,
  },
  {
    rule: 'open-permissions',
    risk: 'moderate',
    message: say('Lets every user change these files.'),
    safer: say('Grant only the access that is missing.'),
    command: /^chmod (?:-\S+ )*(?:0?777|[ao]\+r?wx?) /,
  },
  {
    rule: 'publish',
    risk: 'moderate',
    message: say('Publishes a version that cannot be replaced afterwards.'),
    safer: say('Try it with --dry-run first.'),
    command: /^(?:(?:p?npm|yarn|cargo|poetry) (?:un)?publish|twine upload|gem push) (?!.*--dry-run)/,
  },
];

/** Variables can grow a short action into megabytes, on which a pattern runs out of stack. */
const MAX_LINE = 100_000;

/** The rules that an action trips, the gravest first. */
export function ruleWarnings(action: string): Unworded<PolicyWarning>[] {
  const { commands, texts } = readAction(action);
  // A space inside one argument, as in a commit message, must not pass for a break between two.
  const lines = commands.map(
    ({ program, args }) => `${[program, ...args.map((arg) => arg.replace(/\s/g, '_'))].join(' ').slice(0, MAX_LINE)} `,
  );
  return RULES.filter(
    (rule) =>
      texts.some((text) => rule.text?.test(text)) ||
      lines.some((line) => rule.command?.test(line)) ||
      commands.some((command) => rule.applies?.(command)),
  )
    .map(({ rule, risk, message, safer }) => ({ rule, risk, message, safer }))
    .sort((left, right) => Number(right.risk === 'high') - Number(left.risk === 'high'));
}
