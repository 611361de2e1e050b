// How Cline wraps prompts and commands' output, in its hooks and its transcripts alike.
import { type Fields, text } from '../../turns/fields.ts';
import { withoutElements } from '../../turns/markup.ts';

export function typedText(message: string): string {
  const command = /<user_command slash="([^"]*)">/.exec(message)?.[1];
  const own = withoutElements(message, 'mode_notice', 'file_content', 'user_command')
    .replace(/<\/?user_input\b[^<>]*>/g, '')
    .trim();
  return command ? `/${command} ${own}`.trim() : own;
}

/** Of one command among those that `run_commands` was given. */
export function printedBy({ result, error }: Fields): string {
  const printed = text(result)
    .replace(/^\[Command exited with code -?\d+\]/, '')
    .replace(/^\[stderr\]\n/m, '');
  return printed.trim() || text(error);
}
