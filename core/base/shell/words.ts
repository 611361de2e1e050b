import { posix } from 'node:path';
import type { Redirection, Word, WordPart } from 'unbash';

export type Variables = ReadonlyMap<string, string>;

/** Agents on Windows type paths whose backslashes are no escapes. */
const WINDOWS_PATH = /^(?:\.{1,2}|[a-z]:)\\[^"']*$|^[\w.-]+(?:\\[\w.-]+)+\.\w+$/i;

/** The text of a here-document or a here-string. */
export function givenText(redirects: readonly Redirection[], variables: Variables): string | undefined {
  const given = redirects.findLast(({ type }) => type !== 'Redirect');
  if (given?.type === 'HereDoc')
    return given.operator === '<<-' ? given.body.text.replace(/^\t+/gm, '') : given.body.text;
  return given?.target && wordValue(given.target, variables);
}

function partValue(part: WordPart, variables: Variables): string {
  if (part.type === 'DoubleQuoted' || part.type === 'LocaleString')
    return part.parts.map((inner) => partValue(inner, variables)).join('');
  if (part.type === 'SimpleExpansion' || part.type === 'ParameterExpansion')
    return variables.get(part.text.replace(/^\$\{?|\}$/g, '')) ?? part.text;
  if (part.type === 'CommandExpansion') {
    // `"$(cat <<EOF ...)"` is how agents pass a long text.
    const [only, more] = part.script?.commands ?? [];
    const command = !more && only?.command.type === 'Command' ? only.command : undefined;
    const isCat = command?.name?.value === 'cat' && command.args.length === 0;
    return (isCat ? givenText(command.redirects, variables)?.trimEnd() : undefined) ?? part.text;
  }
  return 'value' in part ? part.value : part.text;
}

/** Without its quotes, and with the variables that the line itself has set. Other expansions stay as typed. */
export function wordValue(word: Word, variables: Variables): string {
  if (WINDOWS_PATH.test(word.text)) return word.text;
  if (!word.text.includes('$') || !word.parts) return word.value;
  return word.parts.map((part) => partValue(part, variables)).join('');
}

/** Where a path typed in `folder` leads, with forward slashes. One that starts with a variable or `~` stays so. */
export function pathFrom(folder: string, typed: string): string {
  const path = typed.replaceAll('\\', '/');
  const whole = /^(?:[/~$`]|[a-z]:\/)/i.test(path) ? path : `${folder.replaceAll('\\', '/') || '.'}/${path}`;
  return posix.normalize(whole).replace(/(?<=.)\/$/, '');
}
