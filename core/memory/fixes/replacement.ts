// Tells when one command was run in another's place.

import { isCheckCommand } from '../../agents/outcomes/check-command.ts';
import { onlyLooks } from '../../agents/turns/command-steps.ts';
import { type ErrorLine, isRefusal } from '../../agents/turns/error-lines.ts';
import type { Call } from '../../base/shell/typed-calls.ts';
import { isOption, startsWith, VERB, without } from './swap.ts';

/** Getting past a safeguard is the user's decision each time, and nothing to pass on. */
const BYPASS =
  /^(?:sudo|doas|--no-verify|--force\b.*|-f|--insecure|-k|--no-gpg-sign|--admin|HUSKY=0|SKIP=.*|\w*NO_VERIFY=.*)$/;

const endsWith = (call: Call, tail: Call) => startsWith(call.slice(-tail.length), tail);
const piecesOf = (words: Call) => [...new Set(words.join(' ').match(/[\w@./-]+/g))].filter((word) => !VERB.test(word));

/** Half of the shorter, and a third of the longer. */
function mostlyShared(left: Call, right: Call): boolean {
  const shared = left.length - without(left, right).length;
  return (
    shared > 0 && 2 * shared >= Math.min(left.length, right.length) && 3 * shared >= Math.max(left.length, right.length)
  );
}

function resembles(failed: Call, worked: Call, error: ErrorLine): boolean {
  if (endsWith(worked, failed) || endsWith(failed, worked) || startsWith(worked, failed)) return true;
  const [lost, gained] = [without(failed, worked), without(worked, failed)];
  // Another script for `ssh` or `python -c` is another command.
  const hasScript = (words: Call) => words.some((word) => word.includes(' '));
  if (hasScript(lost) && hasScript(gained) && !mostlyShared(piecesOf(lost), piecesOf(gained))) return false;
  // With so little in common, the error has to be about what was changed.
  const sharesLittle = lost.length > 0 && failed.length - lost.length <= (failed[0] === worked[0] ? 2 : 1);
  if (
    sharesLittle &&
    !(isRefusal(error) && failed[0] !== worked[0]) &&
    !piecesOf(lost).some((piece) => error.line.includes(piece))
  )
    return false;
  // `python a.py` and `python3 b.py`: the program is the whole difference that matters.
  if (error.kind === 'missing command' && worked[0]?.startsWith(failed[0] ?? '')) return true;
  return mostlyShared(piecesOf(failed.slice(1)), piecesOf(worked.slice(1)));
}

/** A check of fewer things passes without having cured anything. */
function narrows(failed: Call, worked: Call): boolean {
  const isWhole = failed[0] === worked[0] && without(failed, worked).length === 0;
  return isWhole && without(worked, failed).some((word) => !isOption(word)) && isCheckCommand(failed.join(' '));
}

function differsOnlyInOperands(failed: Call, worked: Call): boolean {
  const form = (call: Call) => [...call.slice(0, 2), ...call.filter(isOption)].join(' ');
  return form(failed) === form(worked);
}

export const bypasses = (failed: Call, worked: Call): boolean =>
  without(worked, failed).some((word) => BYPASS.test(word));

export function replaces(failed: Call, worked: Call, error: ErrorLine): boolean {
  const { kind } = error;
  const added = without(worked, failed);
  if (failed.join(' ') === worked.join(' ') || bypasses(failed, worked)) return false;
  if (added.some((word) => /^(?:--help|-h|--version|--dry-run)$/.test(word))) return false;
  if (kind !== 'missing command' && (onlyLooks(failed) || onlyLooks(worked))) return false;
  if (/^(?:which|type|command|ls|echo)$/.test(worked[0] ?? '')) return false;
  if (kind === 'test' || kind === 'lint') return endsWith(worked, failed);
  if (kind === 'build' && differsOnlyInOperands(failed, worked)) return false;
  if (!isRefusal(error)) return !narrows(failed, worked) && resembles(failed, worked, error);
  // A check that never ran has been replaced by one that takes the same option.
  const options = (call: Call) => call.filter((word) => /^--\w/.test(word)).map((word) => word.replace(/=.*/s, ''));
  const sharesOption = options(failed).some((option) => options(worked).includes(option));
  return (
    resembles(failed, worked, error) ||
    (sharesOption && [failed, worked].every((call) => isCheckCommand(call.join(' '))))
  );
}
