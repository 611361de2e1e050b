// Claude Code's tool calls. It records most results twice: as `text` for the model, and as `details` for its own display.
import { below, codeLines, hex, name, pick, random, skewed, sourcePath, times } from './texts.ts';

const FAILING_SHARE = 0.08;

const testRun = () => times(skewed(3, 25), () => ` ✓ ${sourcePath()} (${below(30)} tests) ${below(900)}ms`).join('\n');
const matches = (count) => codeLines(count).map((line) => `${sourcePath()}:${below(400)}:${line}`);

const COMMANDS = [
  () => [`npx vitest run ${sourcePath()} 2>&1 | tail -${10 + below(40)}`, testRun()],
  () => ['npm run lint && npx tsc --noEmit && npm test', testRun()],
  () => [`grep -rn "${name()}" src --include='*.ts' | head -40`, matches(skewed(3, 16)).join('\n')],
  () => ['git status --short && git diff --stat', times(skewed(3, 12), () => ` M ${sourcePath()}`).join('\n')],
  () => [`git diff HEAD -- ${sourcePath()}`, codeLines(skewed(10, 45)).join('\n+')],
  () => [`node -e '\n${codeLines(skewed(3, 12)).join('\n')}'`, name()],
];

const ERRORS = [
  () => `${sourcePath()}(${below(300)},7): error TS2304: Cannot find name '${name()}'.`,
  () => ` FAIL ${sourcePath()}\nTypeError: ${name()} is not a function\n    at ${name()} (${sourcePath()}:12:5)`,
  () => `Error: Cannot find module './${name()}'`,
];

function commit({ prose }) {
  const subject = prose(40).replace(/["`\n]/g, '');
  const command = `git add -A && git commit -m "$(cat <<'EOF'\n${subject}\n\n${prose(200)}\nEOF\n)"`;
  return [command, `[main ${hex(7)}] ${subject}\n ${1 + below(6)} files changed, ${below(200)} insertions(+)`];
}

function bash(session) {
  const [command, stdout] = random() < 0.05 ? commit(session) : pick(COMMANDS)();
  const input = { command, description: session.prose(25) };
  if (random() >= FAILING_SHARE)
    return { name: 'Bash', input, text: stdout, details: { stdout, stderr: '', interrupted: false, isImage: false } };
  const text = `Exit code 1\n${testRun()}\n${pick(ERRORS)()}`;
  return { name: 'Bash', input, text, details: `Error: ${text}`, isError: true };
}

function read({ file }) {
  const [filePath, lines] = [file(), codeLines(skewed(40, 160))];
  return {
    name: 'Read',
    input: { file_path: filePath, offset: below(300), limit: lines.length },
    text: lines.map((line, at) => `${String(at + 1).padStart(6)}→${line}`).join('\n'),
    details: { type: 'text', file: { filePath, content: lines.join('\n'), numLines: lines.length } },
  };
}

function edit({ file }) {
  const [filePath, before, after] = [file(), codeLines(skewed(4, 16)), codeLines(skewed(6, 24))];
  const [oldString, newString] = [before.join('\n'), after.join('\n')];
  const input = { file_path: filePath, old_string: oldString, new_string: newString, replace_all: false };
  if (random() < 0.03) {
    const text = '<tool_use_error>String to replace not found in file.</tool_use_error>';
    return { name: 'Edit', input, text, details: `Error: ${text}`, isError: true };
  }
  const lines = [...before.map((line) => `-${line}`), ...after.map((line) => `+${line}`)];
  const originalFile = codeLines(skewed(80, 250)).join('\n');
  return {
    name: 'Edit',
    input,
    text: `The file ${filePath} has been updated successfully.`,
    details: { filePath, oldString, newString, originalFile, structuredPatch: [{ oldStart: below(300), lines }] },
  };
}

function grep({ cwd }) {
  const content = matches(skewed(4, 20)).join('\n');
  const input = { pattern: name(), path: `${cwd}/src`, output_mode: 'content', '-n': true };
  return { name: 'Grep', input, text: content, details: { mode: 'content', filenames: [], content } };
}

function todos({ prose }) {
  const list = times(3 + below(4), () => ({ content: prose(40), status: 'pending', activeForm: prose(30) }));
  return { name: 'TodoWrite', input: { todos: list }, text: 'Todos have been modified.', details: { newTodos: list } };
}

/** Each as often as it stands here. */
const MIX = [bash, read, edit, grep, todos].flatMap((tool, at) => times([29, 26, 23, 17, 5][at], () => tool));

export const toolCall = (session) => pick(MIX)(session);
