import { patchedPaths } from '../outcomes/written-files.ts';
import { type Fields, fields, parseFields, text } from './fields.ts';

/** A call whose arguments or result are somebody's words. */
export interface Speaking {
  kind: 'question' | 'plan' | 'plan file' | 'steps' | 'delegation' | 'waiting';
  input: Fields;
}

export interface ToolUse {
  name: string;
  command?: string;
  /** Where the command starts, if the call says. */
  folder?: string | undefined;
  /** A command left running, whose result says only that it started. */
  isBackground?: boolean;
  /** The files that it changes. */
  paths?: string[];
  /** Set when its result tells how a command in the background is doing: the id or name asked for, if any. */
  readsJob?: string | undefined;
  /** The job that it starts again. */
  restarts?: string;
  /** The title of the pull request that it opens. */
  pullRequest?: string;
  speaking?: Speaking;
  /** Set for what another call did, where the host records that apart. It is not counted as a call. */
  isEffect?: true;
}

// Hosts borrow each other's tool names, so one list serves them all.
const SHELL_TOOL =
  /^(?:bash|powershell|shell|(?:run_)?shell_command|exec_command|terminal|run_terminal_(?:cmd|command))$/i;
const EDIT_TOOL =
  /^(?:(?:multi|notebook)?edit|write|create|delete|(?:write|edit|delete)_file|(?:str_?|search_)?replace|(?:apply_?)?patch)$/i;
const JOB_TOOL =
  /^(?:(?:mcp_{1,2})?mio(?:_{1,2}|[.-])(?:monitor_(?:start|read)|wait|status)|monitor_(?:start|read)|(?:Task|Bash)Output)$/;
const PULL_REQUEST_TOOL = /create_(?:pull|merge)_request$/;
const SPEAKING_TOOLS: [Speaking['kind'], RegExp][] = [
  ['question', /^(?:ask_?user(?:_?question)?|ask_?question|question(?:naire)?|request_user_input|clarify)$/i],
  ['plan', /^(?:exit_?plan_?mode|plan_exit|create_?plan)$/i],
  ['steps', /^update_plan$/],
  ['delegation', /^(?:task|agent|subagent|(?:invoke|delegate_to)_agent|codebase_investigator|delegate_task)$/i],
  ['waiting', /^(?:(?:\w+__)?wait_agent|wait|TaskOutput|AgentOutputTool)$/],
];
const PLAN_FILE = /[\\/]plans[\\/][^\\/]+\.md$/;

/** Takes the script out of `['/bin/bash', '-lc', script]`. */
export function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return text(command);
  const words = command.map(text);
  const isShell =
    /(?:sh|cmd|shell)(?:\.exe)?$/i.test(words[0] ?? '') && /^(?:-l?c|-command|\/c)$/i.test(words.at(-2) ?? '');
  if (isShell) return words.at(-1) ?? '';
  return words.map((word) => (/^[\w@%+=:,./-]+$/.test(word) ? word : JSON.stringify(word))).join(' ');
}

function jobUse(name: string, given: Fields): ToolUse {
  if (!name.endsWith('monitor_start')) return { name, readsJob: text(given.id ?? given.task_id ?? given.bash_id) };
  const command = commandLine(given.command ?? given.argv);
  if (!command) return { name, restarts: text(given.id), readsJob: text(given.id) };
  return { name, command, ...(text(given.cwd) && { folder: text(given.cwd) }), isBackground: true };
}

function actionOf(name: string, input: unknown): ToolUse {
  if (SHELL_TOOL.test(name)) {
    const given = fields(parseFields(input));
    const command = commandLine(given.command ?? given.cmd);
    if (Array.isArray(given.command) && given.command[0] === 'apply_patch') {
      return { name, paths: patchedPaths(text(given.command[1])) };
    }
    const isBackground = (given.run_in_background ?? given.is_background ?? given.background) === true;
    const folder = text(given.workdir ?? given.cwd ?? given.dir_path ?? given.directory ?? given.working_directory);
    const readsJob = /(?:^|[;&] *)mio (?:--json )?wait (?:--\S+ )*["']?([^\s"']+)/.exec(command)?.[1];
    return command
      ? { name, command, isBackground, ...(folder && { folder }), ...(readsJob && { readsJob }) }
      : { name };
  }
  if (JOB_TOOL.test(name)) return jobUse(name, fields(parseFields(input)));
  if (PULL_REQUEST_TOOL.test(name)) return { name, pullRequest: text(fields(parseFields(input)).title) };
  if (!EDIT_TOOL.test(name)) return { name };
  const given = fields(parseFields(input));
  const path = text(given.file_path ?? given.filePath ?? given.path ?? given.notebook_path ?? given.target_file);
  return { name, paths: path ? [path] : patchedPaths(text(given.patchText ?? given.patch ?? given.input ?? input)) };
}

/** `input` is the call's arguments: an object, its JSON, or the bare text of a patch. */
export function toolUse(name: string, input: unknown): ToolUse {
  const use = actionOf(name, input);
  const isPlanFile = /^write/i.test(name) && PLAN_FILE.test(use.paths?.[0] ?? '');
  const kind = isPlanFile ? 'plan file' : SPEAKING_TOOLS.find(([, names]) => names.test(name))?.[0];
  return kind ? { ...use, speaking: { kind, input: fields(parseFields(input)) } } : use;
}

/** Whether the result is Mio's own words, by MCP or from its command line. */
export function asksMio({ name, command }: ToolUse): boolean {
  return /^(?:mcp_{1,2})?mio[_.-]/i.test(name) || /(?:^|[;&|] ?)mio (?!run\b)/.test(command ?? '');
}
