import type { TurnStep } from '../../contract/turns.ts';

const SWITCH = /\bgit (?:checkout|switch) (-[bBcC] )?["']?(\w[\w./-]*)["']?(?![^\s;&|])(?! --)/;
const COMMIT = /\b(?:git (?:commit|cherry-pick|revert)|gh pr create)\b/;
const SWITCH_OR_COMMIT = new RegExp(`${SWITCH.source}|${COMMIT.source}`, 'g');

/**
 * Hosts record the branch on which a turn began. This is the one that it moved to before its last edit, commit or pull request.
 * `git checkout` also takes files and commits, so a name counts only if the turn made it or it is `known`.
 */
export function branchWorkedOn(steps: TurnStep[], known: ReadonlySet<string | null>): string | undefined {
  let current: string | undefined;
  let worked: string | undefined;
  for (const step of steps) {
    if (step.type === 'edit') worked = current;
    if (step.type !== 'command' || step.exitCode) continue;
    for (const [, creates, name] of step.command.matchAll(SWITCH_OR_COMMIT)) {
      if (!name) worked = current;
      else if (creates || known.has(name)) current = name;
    }
  }
  return worked;
}
