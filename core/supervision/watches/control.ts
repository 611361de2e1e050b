import { setTimeout as sleep } from 'node:timers/promises';
import { parseMoment } from '../../base/dates/moment.ts';
import { checkPattern } from '../../base/matching/pattern.ts';
import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { redact } from '../../base/redaction/redact.ts';
import { MioError } from '../../contract/errors.ts';
import { inField } from '../../contract/field-problems.ts';
import { say, type Unworded } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import type { Watch, WatchKind } from '../../contract/watches.ts';
import { authorizeCommand, isPerson } from '../approvals/authorize.ts';
import { reopenEpisode } from '../events/episodes.ts';
import { commandName, expiryOf } from './create.ts';
import { refuseForeignFile } from './permission.ts';
import { removeWatch } from './prune.ts';
import { requestOf } from './requests.ts';
import { findWatch, getWatch, hasVerdict, isUnclosed, toWatch, type WatchRow } from './rows.ts';
import { Step, wasClosedByAnswer } from './rules.ts';
import { readSpec, type Spec, writeSpec } from './spec.ts';
import type { Supervisor } from './supervisor.ts';

type Target = ParsedInput<'watches.pause'>;
type Update = ParsedInput<'watches.update'>;

/** A check may take longer than an MCP client waits. */
const CHECK_NOW_MS = 40_000;

const OUTPUT_FIELDS = ['ok', 'fail', 'silenceSeconds', 'semanticMode'] as const;
const CHECK_FIELDS = ['command', 'intervalSeconds', 'timeoutSeconds', 'failCodes'] as const;
const FIELDS_OF: Record<WatchKind, readonly string[]> = {
  file: OUTPUT_FIELDS,
  check: [...OUTPUT_FIELDS, ...CHECK_FIELDS],
  group: [],
  deadline: [],
};

interface Change {
  /** Throws unless the change can be made. False when there is nothing to do. */
  applies(watch: WatchRow): boolean;
  /** Set where it makes a check's command run: the new command, or true for the present one. */
  runs?: string | true | undefined;
  /** Returns the spec if it changes. */
  make(step: Step, spec: Spec | undefined): Spec | undefined;
}

const CLOSE: Change = { applies: isUnclosed, make: (step) => void step.close() };

function refuseIfOver(watch: WatchRow): true {
  if (watch.finishedAt === null) return true;
  const verdict = say(hasVerdict(watch) ? watch.taskState : 'finished');
  const state = isUnclosed(watch)
    ? say('has {verdict}', { verdict })
    : say('is {lifecycle}', { lifecycle: say(watch.lifecycle) });
  throw new MioError('conflict', say('Watch {id} {state}. Start a new one.', { id: watch.id, state }));
}

function checkUpdate(watch: WatchRow, input: Update, now: number): boolean {
  const { id: _, requestId: __, expectedControlRevision: ___, ...fields } = input;
  if (Object.values(fields).every((value) => value === undefined)) {
    throw new MioError('invalid_input', say('Say what to change.'));
  }
  for (const field of FIELDS_OF.check) {
    if (input[field as keyof Update] === undefined || FIELDS_OF[watch.kind].includes(field)) continue;
    throw new MioError(
      'invalid_input',
      inField(field, say('a {kind} watch has no such setting.', { kind: say(watch.kind) })),
    );
  }
  if (input.ok) checkPattern('ok', input.ok);
  if (input.fail) checkPattern('fail', input.fail);
  if (input.deadline) parseMoment('deadline', input.deadline, now);
  if (watch.kind !== 'deadline') return refuseIfOver(watch);
  if (input.deadline === null)
    throw new MioError('invalid_input', inField('deadline', say('close the watch instead of removing it.')));
  // A deadline that has passed can be put off.
  return (isUnclosed(watch) && input.deadline !== undefined) || refuseIfOver(watch);
}

function update(step: Step, input: Update, spec: Spec | undefined, { caller }: Call): Spec | undefined {
  const { watch, now } = step;
  const { settings, progress } = watch;
  const changed: Spec = {};
  if (input.command) {
    if (watch.name === commandName(watch.target)) watch.name = commandName(input.command);
    watch.target = redact(input.command);
    // The window has no environment of its own worth having.
    Object.assign(changed, { command: input.command, byPerson: isPerson(caller) }, caller.cwd && { env: caller.env });
    Object.assign(progress, { brokenChecks: 0, trouble: undefined, alarmedAt: undefined });
  }
  if (input.name) watch.name = redact(input.name);
  if (input.objective) watch.objective = redact(input.objective);
  if (input.deadline !== undefined) {
    step.moveDeadline(input.deadline === null ? null : parseMoment('deadline', input.deadline, now));
  }
  if (input.expireSeconds !== undefined) watch.expiresAt = expiryOf(input.expireSeconds, now);
  for (const which of ['ok', 'fail'] as const) {
    if (input[which] === undefined) continue;
    changed[which] = input[which] ?? undefined;
    settings[which] = changed[which] && redact(changed[which]);
    if (progress.runaway === which) progress.runaway = undefined;
  }
  if (input.silenceSeconds !== undefined) Object.assign(progress, { silent: false, quietSince: now });
  if (input.semanticMode && input.semanticMode !== settings.semanticMode) step.setStall(null);
  for (const field of ['intervalSeconds', 'timeoutSeconds', 'failCodes', 'silenceSeconds', 'semanticMode'] as const) {
    if (input[field] !== undefined) Object.assign(settings, { [field]: input[field] });
  }
  step.assessHealth();
  return spec && { ...spec, ...changed };
}

export function controlHandlers(supervisor: Supervisor) {
  /** Checks and authorizes a request. `latest` then gives the watch to change, unless there is nothing to do. */
  async function prepare(call: Call, action: string, input: Target, change: Omit<Change, 'make'>) {
    const { id } = findWatch(call, input.id);
    const request = requestOf(call, action, input);
    function latest(): WatchRow | undefined {
      if (request.done()) return undefined;
      const watch = supervisor.current(id) ?? findWatch(call, id);
      const expected = input.expectedControlRevision ?? watch.controlRevision;
      if (expected === watch.controlRevision) return change.applies(watch) ? watch : undefined;
      const values = { id, revision: watch.controlRevision, expected };
      throw new MioError(
        'conflict',
        say('Watch {id} is at control revision {revision}, not {expected}. Inspect it and decide again.', values),
      );
    }
    const watch = latest();
    if (watch?.kind === 'check' && change.runs) {
      const command = change.runs === true ? readSpec(call.mio.machine, id)?.command : change.runs;
      if (command) await authorizeCommand(call, { command, cwd: watch.cwd ?? '', purpose: 'check' });
      // What the user approved may not be what would run now.
      if (latest()?.controlRevision !== watch.controlRevision && !request.done()) {
        throw new MioError('conflict', say('Watch {id} changed meanwhile. Inspect it and decide again.', { id }));
      }
    }
    return { id, request, latest };
  }

  async function control(call: Call, action: string, input: Target, change: Change): Promise<Unworded<Watch>> {
    const { machine, store } = call.mio;
    const { id, request, latest } = await prepare(call, action, input, change);
    const watch = latest();
    if (watch) {
      const step = new Step({ ...watch, controlRevision: watch.controlRevision + 1 }, machine.now());
      const spec = change.make(step, readSpec(machine, id));
      supervisor.apply(step, () => {
        request.record(id);
        if (spec) writeSpec(machine, id, spec);
      });
      // A check that was under way has ended by the time a pause or a close is confirmed.
      if (step.watch.lifecycle !== 'active') await supervisor.look(id);
    } else if (!request.done()) store.write([], () => request.record(id));
    return toWatch(findWatch(call, id));
  }

  return {
    'watches.pause': (input, call) =>
      control(call, 'pause', input, {
        applies: (watch) => refuseIfOver(watch) && watch.lifecycle === 'active',
        make(step) {
          step.watch.lifecycle = 'paused';
          step.setStall(null).endings.push({ state: 'superseded' });
          // Trouble that is still there after the pause is news again.
          Object.assign(step.watch.progress, { alarmed: false, alarmedAt: undefined });
          return undefined;
        },
      }),

    'watches.resume': (input, call) =>
      control(call, 'resume', input, {
        applies: (watch) => refuseIfOver(watch) && watch.lifecycle === 'paused',
        runs: true,
        make(step) {
          step.watch.lifecycle = 'active';
          Object.assign(step.watch.progress, { silent: false, trouble: undefined });
          step.restartSilence().assessHealth();
          return undefined;
        },
      }),

    'watches.close': (input, call) => control(call, 'close', input, CLOSE),

    'watches.remove': async (input, call) => {
      const { id } = await control(call, 'close', input, CLOSE);
      removeWatch(call.mio, id);
      return { id };
    },

    'episodes.reopen': ({ id }, { mio }) => {
      const episodes = reopenEpisode(mio, id);
      const now = mio.machine.now();
      for (const { sourceId, openedAt } of episodes) {
        const watch = getWatch(mio.store, sourceId);
        if (watch && wasClosedByAnswer(watch, Date.parse(openedAt), now))
          supervisor.apply(new Step(watch, now).linger());
      }
      return { episodes };
    },

    'watches.update': (input, call) =>
      control(call, 'update', input, {
        applies(watch) {
          refuseForeignFile(call, watch);
          return checkUpdate(watch, input, call.mio.machine.now());
        },
        // Every update of a check runs it again, and most decide how often or for how long it runs.
        runs: input.command ?? true,
        make: (step, spec) => update(step, input, spec, call),
      }),

    'watches.checkNow': async (input, call) => {
      const { id, request, latest } = await prepare(call, 'check', input, {
        applies({ id, lifecycle, finishedAt }) {
          if (lifecycle === 'paused')
            throw new MioError('conflict', say('Watch {id} is paused. Resume it first.', { id }));
          return finishedAt === null;
        },
      });
      if (latest()) {
        call.mio.store.write([], () => request.record(id));
        await Promise.race([supervisor.lookAfresh(id), sleep(CHECK_NOW_MS, undefined, { ref: false })]);
      }
      return toWatch(findWatch(call, id));
    },
  } satisfies Handlers;
}
