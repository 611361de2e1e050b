import {
  type AndOr,
  type Command,
  type For,
  forEachChild,
  type Pipeline,
  parse,
  type Redirection,
  type Statement,
  type SyntaxNode,
} from 'unbash';
import { givenText, pathFrom, wordValue } from './words.ts';
import { foundCommands, programName, SHELL, unwrap } from './wrappers.ts';

/** How a command stands in its line. */
interface Position {
  /** If the line ends with 0, this command ran and did so too. */
  passesWithLine: boolean;
  /** Its failure would be the line's. */
  failsLine: boolean;
  /** The line does not wait for it. */
  isDetached: boolean;
  /** It runs on another machine or in a container. */
  isRemote: boolean;
  /** The words of `sudo`, `npx` and the like that led up to it. */
  wrappers: string[][];
  /** The commands before it in its pipeline, and those after it. */
  pipedFrom: SimpleCommand[];
  pipedTo: SimpleCommand[];
  /** The text that it is fed, where the line spells it out. */
  input: string | undefined;
  /** The files that its output is redirected to, as paths like `folder`. */
  outputs: string[];
  /** Whether its errors go the way of its output, as with `2>&1`. */
  mergesErrors: boolean;
}

/** One program call of a shell line. */
export interface SimpleCommand extends Position {
  /** Lower case, without its folder or `.exe`. Empty for a bare redirection. */
  program: string;
  /** The program as typed. */
  path: string;
  args: string[];
  /** Where it runs, after any `cd`. */
  folder: string;
}

/** What commands change for those after them, and a subshell only for itself. */
interface Scope {
  folder: string;
  earlierFolder: string;
  exitsOnError: boolean;
  pipesFail: boolean;
}

/** Scripts inside scripts, and variables inside variables, can grow without end. */
const MAX_EXPANDED = 500_000;
const LEAST_SCRIPT = 500;
const MAX_ROUNDS = 30;
const MAX_WRAPPERS = 32;
const MAX_VARIABLE = 4096;
/** Neighbours in a pipeline that a command knows of. */
const MAX_PIPE = 16;

const masked = (position: Position): Position => ({ ...position, passesWithLine: false, failsLine: false });
const apart = (position: Position): Position => ({
  ...masked(position),
  pipedFrom: [],
  pipedTo: [],
  input: undefined,
  outputs: [],
});

/** What a command prints, where the line spells it out. */
function printed({ program, args, input }: SimpleCommand): string | undefined {
  if (program === 'cat' || program === 'tee') return input;
  if (program !== 'echo' && program !== 'printf') return undefined;
  const words = args.filter((word, at) => at > 0 || !/^-[neE]+$|^%s(?:\\n)?$/.test(word));
  return words.join(' ').replaceAll('\\n', '\n');
}

function isFailingExit(node: SyntaxNode | undefined): boolean {
  return node?.type === 'Command' && node.name?.value === 'exit' && node.args[0]?.text !== '0';
}

class LineReader {
  readonly commands: SimpleCommand[] = [];
  isWellFormed = true;
  readonly #variables = new Map<string, string>();
  /** The files that the line writes, by path, since it may go on to run them. */
  readonly #written = new Map<string, string>();
  #room = MAX_EXPANDED;

  script(text: string, position: Position, scope: Scope): void {
    if (this.#fits(Math.max(text.length, LEAST_SCRIPT))) this.#visit(parse(text), position, scope);
  }

  #fits(size: number): boolean {
    this.#room -= size;
    if (this.#room < 0) this.isWellFormed = false;
    return this.#room >= 0;
  }

  #visit(node: SyntaxNode, position: Position, scope: Scope): void {
    if (node.type === 'Script' && node.errors?.length) this.isWellFormed = false;
    if (node.type === 'Script' || node.type === 'CompoundList') this.#list(node.commands, position, scope);
    else if (node.type === 'AndOr') this.#chain(node, position, scope);
    else if (node.type === 'Pipeline') this.#pipeline(node, position, scope);
    else if (node.type === 'Command') this.#command(node, position, scope);
    else if (node.type === 'For' && node.wordlist?.length) this.#loop(node, masked(position), scope);
    else if (node.type === 'BraceGroup') this.#visit(node.body, position, scope);
    else if (node.type === 'Subshell') this.#visit(node.body, position, { ...scope });
    else if (node.type === 'Redirected') {
      for (const redirect of node.redirects) this.#visit(redirect, position, scope);
      this.#visit(node.command, this.#redirected(node.redirects, position, scope), scope);
    } else if (node.type === 'CommandExpansion' || node.type === 'ProcessSubstitution') {
      if (this.#fits(node.text.length) && node.script) this.#visit(node.script, apart(position), { ...scope });
    } else {
      // Branches, loops and functions run their commands any number of times, so an exit code proves nothing of them.
      const inner = masked(position);
      forEachChild(node, (child) => this.#visit(child, inner, scope));
    }
  }

  #list(statements: readonly Statement[], position: Position, scope: Scope): void {
    for (const statement of statements) {
      const { command, background } = statement;
      if (background) this.#visit(command, { ...masked(position), isDetached: true }, { ...scope });
      else if (command.type === 'AndOr' && command.operators.at(-1) === '||' && isFailingExit(command.commands.at(-1)))
        this.#chain(
          { commands: command.commands.slice(0, -1), operators: command.operators.slice(0, -1) },
          position,
          scope,
        );
      else {
        // `set -e` lets a chain fail halfway.
        const ends = statement === statements.at(-1) || (scope.exitsOnError && command.type !== 'AndOr');
        this.#visit(command, ends ? position : masked(position), scope);
      }
    }
  }

  #chain({ commands, operators }: Pick<AndOr, 'commands' | 'operators'>, position: Position, scope: Scope): void {
    const lastOr = operators.lastIndexOf('||');
    commands.forEach((command, at) => {
      // After `||`, success may mean that the command never ran.
      const passesWithLine = position.passesWithLine && (lastOr < 0 || at > lastOr + 1);
      this.#visit(command, { ...position, passesWithLine, failsLine: position.failsLine && at > lastOr }, scope);
    });
  }

  #pipeline({ commands, prefixes }: Pipeline, outer: Position, scope: Scope): void {
    const whole = prefixes.some(({ type }) => type === 'Negation') ? masked(outer) : outer;
    let { pipedFrom, input } = whole;
    const readers: SimpleCommand[][] = [];
    for (const node of commands) {
      const isLast = node === commands.at(-1);
      const pipedTo = isLast ? whole.pipedTo : [];
      const position = { ...(isLast || scope.pipesFail ? whole : masked(whole)), pipedFrom, pipedTo, input };
      const before = this.commands.length;
      this.#visit(node, isLast ? position : { ...position, outputs: [] }, commands.length > 1 ? { ...scope } : scope);
      const stage = this.commands.length > before ? this.commands.at(-1) : undefined;
      input = stage && printed(stage);
      if (!stage) continue;
      for (const list of readers.slice(-MAX_PIPE)) list.push(stage);
      if (!isLast) readers.push(pipedTo);
      pipedFrom = [...pipedFrom.slice(0, MAX_PIPE), stage];
    }
  }

  #loop({ name, wordlist = [], body }: For, position: Position, scope: Scope): void {
    for (const word of wordlist) this.#visit(word, position, scope);
    const isShort =
      wordlist.length <= MAX_ROUNDS && this.#fits(wordlist.length * Math.max(body.end - body.pos, LEAST_SCRIPT));
    this.#variables.delete(name.value);
    if (!isShort) this.#visit(body, position, scope);
    for (const word of isShort ? wordlist : []) {
      this.#variables.set(name.value, wordValue(word, this.#variables).slice(0, MAX_VARIABLE));
      this.#visit(body, position, scope);
    }
  }

  #redirected(redirects: readonly Redirection[], position: Position, { folder }: Scope): Position {
    if (redirects.length === 0) return position;
    const next = { ...position, input: givenText(redirects, this.#variables) ?? position.input };
    for (const redirect of redirects) {
      if (redirect.type !== 'Redirect' || !redirect.target) continue;
      const target = wordValue(redirect.target, this.#variables);
      const isErrors = redirect.descriptor?.type === 'FileDescriptor' && redirect.descriptor.value === 2;
      if (redirect.operator === '<') next.input = this.#written.get(pathFrom(folder, target));
      else if (isErrors) next.mergesErrors = target === '1';
      else if (redirect.operator.includes('>') && !/^(?:\d+|-|>\(.*)$/s.test(target))
        next.outputs = [...next.outputs.slice(-MAX_PIPE), pathFrom(folder, target)];
    }
    return next;
  }

  #command(node: Command, position: Position, scope: Scope): void {
    const words: string[] = [];
    forEachChild(node, (child) => {
      if (child.type === 'HereDoc' || !('text' in child) || /[`(]/.test(child.text))
        this.#visit(child, position, scope);
      if (child.type === 'Assignment' && child.value.type === 'Word') {
        const value = wordValue(child.value, this.#variables);
        if (!node.name || words.length > 0) this.#variables.set(child.name, value.slice(0, MAX_VARIABLE));
        if (words.length > 0) words.push(`${child.name}=${value}`);
      } else if (child.type === 'Word') {
        const value = this.#room > 0 ? wordValue(child, this.#variables) : child.value;
        this.#room -= Math.max(0, value.length - child.text.length);
        words.push(...(/^\$\{?\w+\}?$/.test(child.text) ? value.split(/\s+/) : [value]));
      }
    });
    this.#run(words, this.#redirected(node.redirects, position, scope), scope);
  }

  #run(words: string[], position: Position, scope: Scope): void {
    const wrapped = position.wrappers.length < MAX_WRAPPERS ? unwrap(words) : undefined;
    if (!wrapped) {
      this.#add(words, position, scope);
      return;
    }
    const { lead, inner, folder = '.', detaches = false, isRemote = false } = wrapped;
    const within = {
      ...(detaches ? masked(position) : position),
      wrappers: [...position.wrappers, lead],
      isDetached: position.isDetached || detaches,
      isRemote: position.isRemote || isRemote,
    };
    const own = { ...scope, folder: pathFrom(scope.folder, folder), exitsOnError: false, pipesFail: false };
    if (SHELL.test(programName(lead[0] ?? ''))) setOptions(lead, own);
    if (typeof inner !== 'string') this.#run(inner, within, own);
    // A script that another command prints cannot be read.
    else if (/^(?:\$\(|`)/.test(inner) && /[)`]$/.test(inner)) this.#add(words, position, scope);
    else this.script(inner, within, own);
  }

  #add([path = '', ...args]: string[], position: Position, scope: Scope): void {
    if (!path && position.outputs.length === 0) return;
    const program = programName(path);
    const command = { ...position, program, path, args, folder: scope.folder };
    const fileOf = (word: string) => this.#written.get(pathFrom(scope.folder, word));
    const ownText = this.#written.size > 0 && path.includes('/') ? fileOf(path) : undefined;
    if (this.#written.size > 0) command.input ??= args.map(fileOf).find(Boolean);
    const script = ownText ?? (readsScript(command) ? command.input : undefined);
    if (script !== undefined && position.wrappers.length < MAX_WRAPPERS) {
      const within = { ...position, input: undefined, wrappers: [...position.wrappers, [path, ...args]] };
      this.script(script, { ...within, isRemote: position.isRemote || program === 'ssh' }, { ...scope });
      return;
    }
    this.commands.push(command);
    const text = printed(command);
    const files = program === 'tee' ? args.map((word) => pathFrom(scope.folder, word)) : command.outputs;
    if (text) for (const file of files) this.#written.set(file, text);
    if (program === 'set') setOptions(args, scope);
    else if (/^(?:cd|pushd|popd|chdir|set-location)$/.test(program)) changeFolder(command, scope);
    else if (program === 'find') {
      const within = { ...apart(position), wrappers: [...position.wrappers, ['find']] };
      if (within.wrappers.length < MAX_WRAPPERS)
        for (const words of foundCommands(args)) this.#run(words, within, scope);
    }
  }
}

/** Whether it runs the text that it is fed, or the file that it is given, as a shell script. */
function readsScript({ program, args }: SimpleCommand): boolean {
  if (SHELL.test(program)) return !args.includes('-n');
  return /^(?:source|\.|ssh|su|sudo)$/.test(program);
}

function setOptions(words: string[], scope: Scope): void {
  words.forEach((word, at) => {
    if (/^[-+][a-z]{0,5}e[a-z]{0,5}$/.test(word)) scope.exitsOnError = word.startsWith('-');
    if (word === 'errexit') scope.exitsOnError = words[at - 1]?.startsWith('-') ?? false;
    if (word === 'pipefail') scope.pipesFail = words[at - 1]?.startsWith('-') ?? false;
  });
}

function changeFolder({ program, args }: SimpleCommand, scope: Scope): void {
  const target = args.at(-1) ?? '~';
  const next = program === 'popd' || target === '-' ? scope.earlierFolder : pathFrom(scope.folder, target);
  scope.earlierFolder = scope.folder;
  scope.folder = next.slice(0, MAX_VARIABLE);
}

export interface ShellLine {
  /** In the order in which they would run, with those of substitutions and of scripts given to a shell. */
  commands: SimpleCommand[];
  /** False for what Bash would refuse, such as a sentence or PowerShell. The commands are then a best effort. */
  isWellFormed: boolean;
}

/** Reads a line as Bash would run it in `folder`. Never throws. */
export function readShell(line: string, folder = '.'): ShellLine {
  const reader = new LineReader();
  const start = pathFrom('.', folder);
  const position: Position = {
    passesWithLine: true,
    failsLine: true,
    isDetached: false,
    isRemote: false,
    wrappers: [],
    pipedFrom: [],
    pipedTo: [],
    input: undefined,
    outputs: [],
    mergesErrors: false,
  };
  const scope = { folder: start, earlierFolder: start, exitsOnError: false, pipesFail: false };
  try {
    reader.script(line.replaceAll('\r\n', '\n'), position, scope);
  } catch (error) {
    // Nesting deeper than the stack.
    if (!(error instanceof RangeError)) throw error;
    reader.isWellFormed = false;
  }
  return { commands: reader.commands, isWellFormed: reader.isWellFormed };
}
