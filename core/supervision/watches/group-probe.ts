import type { Store } from '../../base/store/store.ts';
import { clip } from '../../base/system/text.ts';
import { say } from '../../contract/message.ts';
import type { GroupMember } from '../../contract/watches.ts';
import type { Observation, Probe, Verdict } from './probe.ts';
import { hasVerdict, type WatchRow } from './rows.ts';
import { sourceById } from './sources.ts';

/** A group changes only when a member does, and the store announces that. */
export function groupProbe(store: Store): Probe {
  return { look: async (watch) => lookAtGroup(store, watch), nextLookAt: () => Number.POSITIVE_INFINITY };
}

const namesOf = (members: GroupMember[]) => clip(members.map(({ name }) => name).join(', '), 300);

function lookAtGroup(store: Store, { progress, settings }: WatchRow): Observation {
  const seen = (progress.members ?? []).map((member) => {
    const source = sourceById(store, member.id);
    // A member that has been pruned keeps its verdict.
    const taskState = source?.taskState ?? (hasVerdict(member) ? member.taskState : 'unknown');
    return { member: { ...member, taskState }, ended: source?.ended ?? true, unwell: source?.unwell ?? false };
  });
  const members = seen.map(({ member }) => member);
  const unwell = seen.filter(({ unwell, ended }) => unwell && !ended).map(({ member }) => member);
  const verdict = verdictOf(
    members,
    settings.until === 'any',
    seen.every(({ ended }) => ended),
  );
  const detail = say('Not healthy: {members}.', { members: namesOf(unwell) });
  // The member raises its own alarm.
  const trouble = unwell.length > 0 ? { health: 'degraded' as const, detail, alarming: false } : undefined;
  return { verdict, trouble, progress: { members } };
}

function verdictOf(members: GroupMember[], needsOne: boolean, allEnded: boolean): Verdict | undefined {
  const having = (state: string) => members.filter(({ taskState }) => taskState === state);
  const by = (taskState: Verdict['taskState'], deciding: GroupMember[], words = say(taskState)): Verdict => ({
    taskState,
    detail: say('{members} {outcome}', { members: namesOf(deciding), outcome: words }),
    data: { members: members.length, succeeded: having('succeeded').length, failed: having('failed').length },
  });
  const [succeeded, failed] = [having('succeeded'), having('failed')];
  if (succeeded.length >= (needsOne ? 1 : members.length)) return by('succeeded', succeeded);
  if (!needsOne && failed.length > 0) return by('failed', failed);
  if (!allEnded) return undefined;
  const unknown = members.filter((member) => !hasVerdict(member));
  if (unknown.length > 0) return by('unknown', unknown, say('ended without a verdict'));
  return failed.length > 0 ? by('failed', failed) : by('cancelled', having('cancelled'), say('did not run to the end'));
}
