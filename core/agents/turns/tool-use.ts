import { fields, parseFields, text } from './fields.ts';

export interface ToolUse {
  name: string;
  command?: string;
  /** A command left running, whose result says only that it started. */
  isBackground?: boolean;
  /** The files that it changes. */
  paths?: string[];
}

// Hosts borrow each other's tool names, so one list serves them all.
const SHELL_TOOL =
  /^(?:bash|powershell|shell|(?:run_)?shell_command|exec_command|terminal|run_terminal_(?:cmd|command))$/i;
const EDIT_TOOL =
  /^(?:(?:multi|notebook)?edit|write|delete|(?:write|edit|delete)_file|(?:str_?|search_)?replace|(?:apply_?)?patch)$/i;

/** Takes the script out of `['/bin/bash', '-lc', script]`. */
export function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return text(command);
  const words = command.map(text);
  const isShell =
    /(?:sh|cmd|shell)(?:\.exe)?$/i.test(words[0] ?? '') && /^(?:-l?c|-command|\/c)$/i.test(words.at(-2) ?? '');
  if (isShell) return words.at(-1) ?? '';
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}

function patchedPaths(patch: string): string[] {
  const headings = patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)/gm);
  return Array.from(headings, ([, path = '']) => path.trim());
}

/** `input` is the call's arguments: an object, its JSON, or the bare text of a patch. */
export function toolUse(name: string, input: unknown): ToolUse {
  if (SHELL_TOOL.test(name)) {
    const given = fields(parseFields(input));
    const command = commandLine(given.command ?? given.cmd);
    if (Array.isArray(given.command) && given.command[0] === 'apply_patch') {
      return { name, paths: patchedPaths(text(given.command[1])) };
    }
    const isBackground = (given.run_in_background ?? given.is_background ?? given.background) === true;
    return command ? { name, command, isBackground } : { name };
  }
  if (!EDIT_TOOL.test(name)) return { name };
  const given = fields(parseFields(input));
  const path = text(given.file_path ?? given.filePath ?? given.path ?? given.notebook_path ?? given.target_file);
  return { name, paths: path ? [path] : patchedPaths(text(given.patchText ?? given.patch ?? given.input ?? input)) };
}

/** Whether the result is Mio's own words, by MCP or from its command line. */
export function asksMio({ name, command }: ToolUse): boolean {
  return /^(?:mcp_{1,2})?mio[_.-]/i.test(name) || /(?:^|[;&|] ?)mio (?!run\b)/.test(command ?? '');
}
