// What stays of a replacement when its arguments are taken away. Hooks load this file.

import type { Call } from '../../base/shell/typed-calls.ts';

/** How two commands begin, whatever their arguments: `python` and `python3`. */
export interface Swap {
  plain: Call;
  instead: Call;
}

const LONGEST_HEAD = 4;
export const VERB = /^(?:run|exec|-m|--)$/;

export const isOption = (word: string) => word.startsWith('-');
const isName = (word: string) => /^[a-z][\w:-]*$/i.test(word);
const isAssignment = (word: string) => /^\w+=/.test(word);
export const startsWith = (call: Call, head: Call) => head.every((word, at) => call[at] === word);
export const without = (call: Call, other: Call) => call.filter((word) => !other.includes(word));

/** The program and its subcommands. */
function headOf(call: Call): Call {
  const end = call.findIndex((word, at) => at > 0 && !isName(word));
  return call.slice(0, Math.min(end < 0 ? call.length : end, VERB.test(call[1] ?? '') ? 3 : 2));
}

function differingHeads(failed: Call, worked: Call): Swap {
  const same = failed.findIndex((word, at) => worked[at] !== word);
  const [lost, gained] = [without(failed, worked), without(worked, failed)];
  if (same < 0 || (lost.length === 0 && gained.every(isOption)))
    return { plain: headOf(failed), instead: [...headOf(failed), ...gained.filter(isOption)] };
  const find = (call: Call, word: string | undefined) => call.indexOf(word ?? '', same);
  const upTo = (plainEnd: number, insteadEnd: number) => ({
    plain: failed.slice(0, plainEnd),
    instead: worked.slice(0, insteadEnd),
  });
  // A wrapper that was dropped may work for other programs, so the program belongs to the swap.
  const unwrapped = find(failed, worked[same]);
  if (unwrapped > 0) return upTo(unwrapped + 1, same + 1);
  const wrapped = find(worked, failed[same]);
  if (wrapped > 0) return upTo(same + 1, wrapped + 1);
  const rejoined = find(worked, failed[same + 1]);
  return upTo(
    same + 1,
    rejoined > same && rejoined <= same + 2 && !isOption(worked[same + 1] ?? '') ? rejoined : same + 1,
  );
}

/** Undefined where the difference lies in the arguments, and so says nothing of the next call. */
export function swapOf(failed: Call, worked: Call): Swap | undefined {
  const swap = differingHeads(failed, worked);
  const isGeneral = swap.plain.slice(1).every((word) => isName(word) || isOption(word) || isAssignment(word));
  const differs = swap.plain.join(' ') !== swap.instead.join(' ');
  return isGeneral && differs && swap.plain.length <= LONGEST_HEAD ? swap : undefined;
}

export function isPlainWay(call: Call, { plain, instead }: Swap): boolean {
  const added = without(instead, plain);
  const onlyAdds = startsWith(instead, plain);
  return startsWith(call, plain) && !(onlyAdds && without(added, call).length === 0);
}
