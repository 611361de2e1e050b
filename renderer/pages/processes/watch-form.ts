import {
  CHECK_DEFAULTS,
  type CreatedWatch,
  type SemanticMode,
  type Watch,
  type WatchKind,
} from '../../../core/contract/watches.ts';
import { call } from '../../data/bridge.ts';
import { ifEdited } from '../../ui/fields.tsx';
import { optionalNumber, optionalText } from './form-parts.tsx';

interface WatchForm {
  kind: WatchKind;
  name: string;
  /** The file or the command. */
  target: string;
  cwd: string;
  fromStart: boolean;
  ok: string;
  fail: string;
  sample: string;
  intervalSeconds: string;
  timeoutSeconds: string;
  failCodes: string;
  deadline: string;
  silenceMinutes: string;
  semanticMode: SemanticMode;
  members: string[];
  until: 'all' | 'any';
}

/** Such as `2027-03-09 14:30`, which is read back as the same local time. */
function localTime(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

export function formOf(watch: Watch | undefined, cwd: string): WatchForm {
  return {
    kind: watch?.kind ?? 'file',
    name: watch?.name ?? '',
    target: watch?.target ?? '',
    cwd,
    fromStart: false,
    ok: watch?.ok ?? '',
    fail: watch?.fail ?? '',
    sample: '',
    intervalSeconds: `${watch?.intervalSeconds ?? ''}`,
    timeoutSeconds: `${watch?.timeoutSeconds ?? ''}`,
    failCodes: watch?.failCodes.join(', ') ?? '',
    deadline: watch?.deadlineAt ? localTime(watch.deadlineAt) : '',
    silenceMinutes: watch?.silenceSeconds ? `${watch.silenceSeconds / 60}` : '',
    semanticMode: watch?.semanticMode ?? 'off',
    members: [],
    until: 'all',
  };
}

const exitCodes = (text: string) =>
  text
    .split(/[\s,，]+/)
    .filter(Boolean)
    .map(Number);

const checkFields = ({ intervalSeconds, timeoutSeconds, failCodes }: Partial<WatchForm>) => ({
  intervalSeconds: ifEdited(intervalSeconds, (text) => optionalNumber(text) ?? CHECK_DEFAULTS.intervalSeconds),
  timeoutSeconds: ifEdited(timeoutSeconds, (text) => optionalNumber(text) ?? CHECK_DEFAULTS.timeoutSeconds),
  failCodes: ifEdited(failCodes, exitCodes),
});

export function createWatch(form: WatchForm, project: string | undefined): Promise<CreatedWatch> {
  const { kind, semanticMode } = form;
  const target = form.target.trim();
  const shared = { project, name: optionalText(form.name), deadline: optionalText(form.deadline) };
  if (kind === 'deadline') return call('watches.deadline', { ...shared, deadline: form.deadline });
  if (kind === 'group') return call('watches.group', { ...shared, members: form.members, until: form.until });
  const silenceSeconds = optionalNumber(form.silenceMinutes, 60);
  const output = { ...shared, ok: form.ok || undefined, fail: form.fail || undefined, silenceSeconds, semanticMode };
  if (kind === 'file') return call('watches.file', { ...output, path: target, fromStart: form.fromStart });
  return call('watches.check', { ...output, ...checkFields(form), command: target, cwd: form.cwd.trim() });
}

/**
 * Sends only what was edited: commands and patterns are shown redacted, a deadline may have passed, and an agent may
 * have changed the rest meanwhile.
 */
export async function updateWatch(id: string, edited: Partial<WatchForm>): Promise<void> {
  const changes = {
    name: edited.name,
    deadline: ifEdited(edited.deadline, (text) => optionalText(text) ?? null),
    ok: ifEdited(edited.ok, (text) => text || null),
    fail: ifEdited(edited.fail, (text) => text || null),
    silenceSeconds: ifEdited(edited.silenceMinutes, (text) => optionalNumber(text, 60) ?? 0),
    semanticMode: edited.semanticMode,
    command: edited.target,
    ...checkFields(edited),
  };
  if (Object.values(changes).every((value) => value === undefined)) return;
  await call('watches.update', { id, ...changes });
}
