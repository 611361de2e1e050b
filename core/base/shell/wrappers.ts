import { optionValues, readArguments, skipOptions } from './options.ts';

/** A program that runs the rest of its words. */
interface Wrapper {
  /** It does so only after one of these words. */
  verb?: RegExp;
  /** Its options that take the next word. */
  valued?: RegExp;
  /** How many words of its own come before the command. */
  operands?: number;
  /** Its option that names the command's folder. */
  folder?: RegExp;
  /** With this option it returns at once. */
  detaches?: RegExp;
  /** With this option it joins the words and gives them to a shell; `true` if it always does. */
  asScript?: RegExp | true;
  isRemote?: true;
}

const NONE = /^$/;
const CONTAINER: Wrapper = {
  verb: /^(?:exec|run)$/,
  valued:
    /^-[efpuvwH]$|^--(?:env|env-file|file|user|volume|mount|workdir|name|network|publish|platform|entrypoint|profile|project-name|context)$/,
  operands: 1,
  detaches: /^(?:-[it]*d[it]*|--detach)$/,
  isRemote: true,
};
const PACKAGE_MANAGER: Wrapper = {
  verb: /^(?:exec|dlx|x)$/,
  valued: /^-[CFp]$|^--(?:filter|workspace|prefix|dir|cwd|package)$/,
  folder: /^(?:-C|--(?:prefix|dir|cwd))$/,
};

const WRAPPERS: [program: RegExp, Wrapper][] = [
  [/^(?:sudo|doas)$/, { valued: /^-[a-zA-Z]*[ugCDhpRTU]$|^--(?:user|group|chdir)$/, folder: /^(?:-D|--chdir)$/ }],
  [/^env$/, { valued: /^-[uC]$|^--(?:unset|chdir)$/, folder: /^(?:-C|--chdir)$/, asScript: /^-S$/ }],
  [/^g?timeout$/, { valued: /^-[sk]$|^--(?:signal|kill-after)$/, operands: 1 }],
  [/^(?:nice|ionice|stdbuf|time|xvfb-run|dotenv)$/, { valued: /^-[cefinos]$/ }],
  [/^(?:nohup|setsid|exec|command|builtin|busybox|caffeinate|winpty|unbuffer|cross-env|corepack)$/, {}],
  [/^(?:flock|chroot|taskset)$/, { valued: /^-[wE]$/, operands: 1, asScript: /^-c$/ }],
  [/^(?:xargs|parallel)$/, { valued: /^-[adEIjLnPs]$|^--(?:max-args|max-procs|delimiter|arg-file|jobs)$/ }],
  [/^watch$/, { valued: /^(?:-n|--interval)$/, asScript: true }],
  [/^eval$/, { asScript: true }],
  [/^(?:npx|bunx|pnpx|uvx)$/, { valued: /^(?:-p|--(?:package|from|with|python))$/, asScript: /^(?:-c|--call)$/ }],
  [/^(?:npm|pnpm|yarn|bun|bundle)$/, PACKAGE_MANAGER],
  [
    /^(?:uv|poetry|pipenv|pdm|pipx|conda|mamba|micromamba|pixi|coverage)$/,
    {
      verb: /^run$/,
      valued: /^-[Cnp]$|^--(?:with|python|extra|group|package|project|directory|env-file|name|source)$/,
      folder: /^(?:-C|--directory)$/,
    },
  ],
  [
    /^mio$/,
    {
      verb: /^run$/,
      valued: /^--(?:name|match|timeout|session|cwd|max-restarts|project)$/,
      folder: /^--cwd$/,
      detaches: /^(?:-b|--background)$/,
      asScript: /^(?:-c|--shell)$/,
    },
  ],
  [/^ssh$/, { valued: /^-[a-zA-Z]*[bcDEeFIiJLlmOopRSWw]$/, operands: 1, asScript: true, isRemote: true }],
  [/^(?:docker|podman|docker-compose)$/, CONTAINER],
  [
    /^(?:kubectl|oc)$/,
    { verb: /^exec$/, valued: /^-[cn]$|^--(?:container|namespace|context)$/, operands: 1, isRemote: true },
  ],
];

export const SHELL = /^(?:(?:ba|z|da|k|a|fi)?sh|pwsh|powershell|cmd)$/;
const ASSIGNMENT = /^\w+=/;

/** Lower case, without its folder or `.exe`. */
export function programName(word: string): string {
  const name = word.slice(Math.max(word.lastIndexOf('/'), word.lastIndexOf('\\')) + 1);
  return name.toLowerCase().replace(/\.(?:exe|cmd|bat)$/, '');
}

export interface Wrapped {
  /** The wrapper's own words. */
  lead: string[];
  /** What it runs: a program with its arguments, or a script. */
  inner: string[] | string;
  folder?: string | undefined;
  detaches?: boolean;
  isRemote?: boolean | undefined;
}

/** For `bash -c SCRIPT` and its like. */
function givenScript(program: string, words: string[]): Wrapped | undefined {
  const isWindows = /^(?:pwsh|powershell|cmd)$/.test(program);
  const option = isWindows ? /^(?:-c|-command|\/[ck])$/i : /^(?:-[a-z]*c[a-z]*|--command)$/;
  const at = words.findIndex((word) => option.test(word));
  if (at < 0) return undefined;
  const start = isWindows ? at + 1 : skipOptions(words, at + 1, /^-o$/);
  return { lead: words.slice(0, start), inner: isWindows ? words.slice(start).join(' ') : (words[start] ?? '') };
}

/** The command that this one only leads up to, as `sudo`, `npx` and `ssh` do. */
export function unwrap(words: string[]): Wrapped | undefined {
  const program = programName(words[0] ?? '');
  if (SHELL.test(program) || /^(?:su|runuser)$/.test(program)) return givenScript(program, words);
  if (program === 'trap') return { lead: ['trap'], inner: words[1] ?? '', detaches: true };
  if (program === 'command' && /^-[vV]$/.test(words[1] ?? '')) return undefined;
  if (/^(?:mise|rtx)$/.test(program) && /^(?:exec|x)$/.test(words[1] ?? '') && words.includes('--'))
    return { lead: words.slice(0, words.indexOf('--')), inner: words.slice(words.indexOf('--') + 1) };
  const wrapper = WRAPPERS.find(([name]) => name.test(program))?.[1];
  if (!wrapper) return undefined;
  const { verb, valued = NONE, operands = 0, folder = NONE, detaches = NONE, asScript = NONE, isRemote } = wrapper;
  let at = skipOptions(words, 1, valued);
  if (wrapper === CONTAINER && /^(?:compose|container)$/.test(words[at] ?? '')) at = skipOptions(words, at + 1, valued);
  if (verb && !verb.test(words[at] ?? '')) return undefined;
  if (verb) at = skipOptions(words, at + 1, valued);
  if (operands > 0) at = skipOptions(words, at + operands, valued);
  while (asScript !== true && ASSIGNMENT.test(words[at] ?? '')) at++;
  if (at >= words.length) return undefined;
  const [lead, rest] = [words.slice(0, at), words.slice(at)];
  const own = readArguments(lead, valued);
  return {
    lead,
    inner: asScript === true || optionValues(own, asScript).length > 0 ? rest.join(' ') : rest,
    folder: optionValues(own, folder)[0],
    detaches: optionValues(own, detaches).length > 0,
    isRemote,
  };
}

/** The commands of `find -exec`. */
export function foundCommands(args: string[]): string[][] {
  const commands: string[][] = [];
  let open: string[] | undefined;
  for (const word of args) {
    if (word === ';' || word === '+') open = undefined;
    else if (open) open.push(word);
    else if (/^-(?:exec|ok)(?:dir)?$/.test(word)) {
      open = [];
      commands.push(open);
    }
  }
  return commands;
}
