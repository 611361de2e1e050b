// The files and commands that an instruction names.

const FOLDERS = '(?<![\\w:/.@-])(?:\\.?[\\w*-]+/)';
const PATH = new RegExp(
  `(?:${FOLDERS}+|(?<![\\w:/.@-]))(?:[\\w*-]*\\.)+[a-z]\\w{0,7}(?![\\w/(])|${FOLDERS}+(?![\\w.*])`,
  'g',
);
const NO_PATH = /^(?:e\.g|i\.e|(?:node|next|vue|react)\.js)$|\.(?:com|org|net|io|dev|ai)$|\.\./i;

/** As globs. */
export function pathsIn(text: string): string[] {
  const globs = (text.match(PATH) ?? [])
    .filter((path) => !NO_PATH.test(path))
    .map((path) => (path.endsWith('/') ? `${path}**` : path.includes('/') ? path : `**/${path}`));
  return [...new Set(globs)];
}

/** Programs whose names are no ordinary words, so that to mention one is to mean it. */
const PROGRAM =
  /\b(?:npm|npx|pnpm|yarn|bun|deno|pip3?|uv|poetry|conda|pytest|cargo|gradle|mvn|docker|podman|kubectl|helm|terraform|psql|sudo|eslint|prettier|jest|vitest)\b(?![./-]\w)/gi;

/** What people call a command when they do not spell it. */
const SPOKEN: [said: RegExp, commands: string[]][] = [
  [/\bcommit(?:s|ting)?\b|提交|コミット|커밋|коммит/i, ['git commit']],
  [/\bpush(?:es|ing)?\b|推送|プッシュ/i, ['git push']],
  [/\brebas(?:e|ing)\b|变基/i, ['git rebase']],
  [/\b(?:pull|merge) requests?\b|\b[PM]Rs?\b|合并请求/i, ['gh pr create', 'glab mr create']],
];

/** Each is a program with the words that must follow it. */
export function commandsIn(text: string): string[] {
  const spelled = Array.from(text.matchAll(/`([a-z][\w-]*(?: [\w:./=-]+)+)`/g), ([, command = '']) => command);
  const prose = text.replace(/`[^`]* [^`]*`/g, '');
  const programs = (prose.match(PROGRAM) ?? []).map((program) => program.toLowerCase());
  const spoken = SPOKEN.flatMap(([said, commands]) => (said.test(prose) ? commands : []));
  return [...new Set([...spelled, ...programs, ...spoken])];
}

const QUOTED = /"(?:[^"\\]|\\.)*"|'[^']*'|<<-?\s*['"]?(\w+)[\s\S]*?^\1$/gm;
const WRAPPER = /^(?:\w+=\S*|sudo|env|time|npx|then|do)$/;

/** Whether a command line runs this program with these words. A hook has no time to load the shell's parser. */
export function isRunBy(line: string, command: string): boolean {
  const [program, ...wanted] = command.trim().split(/\s+/);
  return line
    .slice(0, 10_000)
    .replace(QUOTED, '')
    .split(/[;&|()\n]+/)
    .some((part) => {
      const words = part.trim().split(/\s+/);
      const at = words.findIndex((word) => word === program || !WRAPPER.test(word));
      const isProgram = words[at] === program || words[at]?.replace(/^.*[\\/]|\.(?:exe|cmd)$/g, '') === program;
      return isProgram && wanted.every((word) => words.includes(word, at + 1));
    });
}
