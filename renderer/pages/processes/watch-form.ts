import type { SemanticMode, Watch, WatchKind } from '../../../core/contract/watches.ts';
import { call } from '../../data/bridge.ts';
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
  interval: string;
  timeout: string;
  failCodes: string;
  deadline: string;
  silenceMinutes: string;
  semanticMode: SemanticMode;
  members: string[];
  until: 'all' | 'any';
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
    interval: `${watch?.intervalSeconds ?? ''}`,
    timeout: `${watch?.timeoutSeconds ?? ''}`,
    failCodes: watch?.failCodes.join(', ') ?? '',
    deadline: watch?.deadlineAt ?? '',
    silenceMinutes: watch?.silenceSeconds ? `${watch.silenceSeconds / 60}` : '',
    semanticMode: watch?.semanticMode ?? 'off',
    members: [],
    until: 'all',
  };
}

const checkFields = (form: WatchForm) => ({
  intervalSeconds: optionalNumber(form.interval),
  timeoutSeconds: optionalNumber(form.timeout),
  failCodes: form.failCodes
    .split(/[\s,，]+/)
    .filter(Boolean)
    .map(Number),
});

export function createWatch(form: WatchForm, project: string | undefined): Promise<Watch> {
  const { kind, target, semanticMode } = form;
  const shared = { project, name: optionalText(form.name), deadline: optionalText(form.deadline) };
  if (kind === 'deadline') return call('watches.deadline', { ...shared, deadline: form.deadline });
  if (kind === 'group') return call('watches.group', { ...shared, members: form.members, until: form.until });
  const silenceSeconds = optionalNumber(form.silenceMinutes, 60);
  const output = { ...shared, ok: form.ok || undefined, fail: form.fail || undefined, silenceSeconds, semanticMode };
  if (kind === 'file') return call('watches.file', { ...output, path: target, fromStart: form.fromStart });
  return call('watches.check', { ...output, ...checkFields(form), command: target, cwd: form.cwd });
}

/** A command and a deadline are sent only when edited: the one is shown redacted, and the other may have passed. */
export function updateWatch(watch: Watch, form: WatchForm): Promise<Watch> {
  const { id, kind, controlRevision } = watch;
  return call('watches.update', {
    id,
    expectedControlRevision: controlRevision,
    name: optionalText(form.name),
    ...(form.deadline !== (watch.deadlineAt ?? '') && { deadline: optionalText(form.deadline) ?? null }),
    ...((kind === 'file' || kind === 'check') && {
      ok: form.ok || null,
      fail: form.fail || null,
      silenceSeconds: optionalNumber(form.silenceMinutes, 60) ?? 0,
      semanticMode: form.semanticMode,
    }),
    ...(kind === 'check' && { ...checkFields(form), command: form.target === watch.target ? undefined : form.target }),
  });
}
