import { z } from 'zod';
import { clip } from '../../../base/system/text.ts';
import { hostField } from '../../../contract/host-field.ts';
import { type Board, goalFields, loopFields, loopInterval } from '../../../contract/wakes.ts';
import { defineTool, operationTool, type Tool } from '../tool.ts';

const SHOWN = 25;

/** Only what an agent needs in order to keep out of another's way. Empty lists are left out. */
function briefBoard(board: Board, own: string | undefined): object {
  const who = (id: string | null) => (id === own ? 'you' : (id ?? undefined));
  const others = {
    sharedFiles: board.sharedFiles.map(({ path, sessionIds, sameWorktree }) => ({
      path,
      sessions: sessionIds.map(who),
      sameWorktree,
    })),
    loops: board.loops.map(({ id, sessionId, status, prompt }) => ({
      id,
      session: who(sessionId),
      status,
      prompt: clip(prompt, 120),
    })),
    goals: board.goals.map(({ id, sessionId, status, objective }) => ({
      id,
      session: who(sessionId),
      status,
      objective: clip(objective, 120),
    })),
    handoffs: board.handoffs.map(({ id, fromSessionId, toHost }) => ({ id, from: who(fromSessionId), to: toHost })),
  };
  const lists = {
    sessions: board.sessions.map(({ host, sessionId, state, since, title, worktree, branch }) => ({
      host,
      sessionId,
      ...(sessionId === own && { you: true }),
      state,
      since,
      title,
      worktree,
      branch,
    })),
    jobs: board.jobs.map(({ id, name, command, status, ports, cwd, sessionId }) => ({
      id,
      name,
      command: clip(command, 200),
      status,
      ports,
      cwd,
      owner: who(sessionId),
    })),
    watches: board.watches.map(({ id, name, lifecycle, taskState, health, deadlineAt, sessionId }) => ({
      id,
      name,
      lifecycle,
      taskState,
      health,
      deadlineAt: deadlineAt ?? undefined,
      owner: who(sessionId),
    })),
    ...Object.fromEntries(Object.entries(others).filter(([, list]) => list.length > 0)),
  };
  const entries = Object.entries<object[]>(lists);
  const omitted = entries.reduce((sum, [, list]) => sum + Math.max(list.length - SHOWN, 0), 0);
  return {
    ...Object.fromEntries(entries.map(([name, list]) => [name, list.slice(0, SHOWN)])),
    ...(omitted > 0 && { omitted }),
  };
}

export const wakesTools: Tool[] = [
  operationTool('board.get', {
    name: 'status',
    byDefault: true,
    description:
      'Who is doing what in this repository: agent sessions, jobs with ports, watches, and files that two sessions are editing. Check it before starting a server.',
    present: (board, { caller }) => briefBoard(board, caller.sessionId),
  }),
  defineTool({
    name: 'handoff',
    byDefault: true,
    description:
      'Pass your work to another agent. Its next session in this project gets the task, decisions, changed files and failing check, and owns your jobs and watches.',
    effect: 'write',
    input: () =>
      z.strictObject({
        to: hostField(),
        note: z.string().optional().describe('Where things stand and what is next. Under 1,000 characters.'),
      }),
    run: (input, { invoke }) => invoke('handoffs.create', input),
  }),
  operationTool('sessions.continue', {
    name: 'session_continue',
    description:
      'The command for the user to run that resumes a past session, or with `in` hands it to another host. It starts nothing.',
  }),
  operationTool('goals.update', { name: 'goal_update' }),
  defineTool({
    name: 'goal_start',
    description: 'Have Mio nudge this session until you report a goal complete or blocked. Only when the user asks.',
    effect: 'write',
    input: () => z.strictObject(goalFields()),
    run: (input, { invoke }) => invoke('goals.start', input),
  }),
  operationTool('goals.start', {
    name: 'goal_start_checked',
    description: 'Like goal_start, with a shell command that must pass before the goal counts as complete.',
  }),
  operationTool('goals.list', { name: 'goal_list' }),
  defineTool({
    name: 'loop_start',
    description: 'Have Mio send this session a prompt on a timer, skipping busy ticks. Only when the user asks.',
    effect: 'write',
    input: () => z.strictObject({ ...loopFields(), interval_s: loopInterval() }),
    run: ({ interval_s, ...input }, { invoke }) => invoke('loops.start', { ...input, intervalSeconds: interval_s }),
  }),
  operationTool('loops.list', { name: 'loop_list' }),
  operationTool('loops.stop', { name: 'loop_stop' }),
  operationTool('loops.resume', { name: 'loop_resume' }),
];
