import type { Call } from '../../base/operations/handlers.ts';
import { IN_PROJECT_OR_GLOBAL } from '../../base/projects/sql.ts';
import { redactJson } from '../../base/redaction/redact.ts';
import type { Mio } from '../../base/store/mio.ts';
import { newId } from '../../base/system/ids.ts';
import { isoTime, plural } from '../../base/system/text.ts';
import { MioError } from '../../contract/errors.ts';
import type { AuthorityPlan, DualWriteSample, Readiness, ShadowSample } from '../../contract/legacy.ts';
import { say } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { projectToRead, projectToWrite } from '../insights/project-scope.ts';
import { spanOf } from '../insights/rows.ts';
import { differences } from './differences.ts';
import { moveStatus } from './move-check.ts';
import { isOldHome } from './old-home.ts';

/** The supplied pair, or how many records of each kind the old home has and how many of them Mio accounts for. */
function sidesOf(mio: Mio, legacy: unknown, modular: unknown) {
  if (legacy !== undefined && modular !== undefined) return { source: 'supplied' as const, legacy, modular };
  if (legacy !== undefined || modular !== undefined) {
    throw new MioError(
      'usage',
      say('Give both the legacy and the modular value, or neither to compare the two stores.'),
    );
  }
  const { modules, problems } = moveStatus(mio);
  const all = modules.map((kind) => [kind.name, kind.legacy]);
  const accounted = modules.map((kind) => [kind.name, kind.legacy - kind.toCreate - kind.conflicts]);
  return {
    source: 'store' as const,
    legacy: { ...Object.fromEntries(all), unreadableLines: problems.length },
    modular: { ...Object.fromEntries(accounted), unreadableLines: 0 },
  };
}

function logSample<Body extends { mode: string }>(call: Call, input: { project?: string; label?: string }, body: Body) {
  const { store, machine } = call.mio;
  const project = projectToWrite(call, input.project);
  const now = machine.now();
  const heading = { id: newId('sample'), timestamp: isoTime(now), project: project.name, label: input.label ?? null };
  const sample = redactJson({ ...heading, schemaVersion: 1 as const, ...body });
  store.write('insights', () =>
    store.run(
      'INSERT INTO legacy_records (id, project_id, kind, record, created_at) VALUES (?, ?, ?, ?, ?)',
      ...[sample.id, project.id, body.mode, JSON.stringify(sample), now],
    ),
  );
  return sample;
}

/** Compares the values as given, but shows them redacted: a difference has lost the name that marks a secret. */
function safeDifferences(legacy: unknown, modular: unknown) {
  const masked = (path: string, value: unknown) => redactJson({ [path]: value })[path];
  return differences(legacy, modular).map((found) => ({
    path: found.path,
    legacy: masked(found.path, found.legacy),
    modular: masked(found.path, found.modular),
  }));
}

export function recordShadow(input: ParsedInput<'evolution.shadow'>, call: Call): ShadowSample {
  const sides = sidesOf(call.mio, input.legacy, input.modular);
  const diffs = safeDifferences(sides.legacy, sides.modular);
  return logSample(call, input, { mode: 'shadow' as const, matched: diffs.length === 0, diffs, ...sides });
}

export function recordDualWrite(input: ParsedInput<'evolution.dualWrite'>, call: Call): DualWriteSample {
  const { authoritative } = input;
  const target: typeof authoritative = authoritative === 'legacy' ? 'modular' : 'legacy';
  const sides = sidesOf(call.mio, input.legacyResult, input.modularResult);
  const diffs = safeDifferences(sides.legacy, sides.modular);
  const shadow = { target, result: sides[target], error: null, matched: diffs.length === 0, diffs };
  const body = {
    mode: 'dual-write' as const,
    source: sides.source,
    authoritative,
    result: sides[authoritative],
    shadow,
  };
  return logSample(call, input, body);
}

/** Each old record counts as one sample. */
function readinessOfMove(mio: Mio): Omit<Readiness, 'schemaVersion' | 'project'> {
  const { healthy, summary, problems } = moveStatus(mio);
  const mismatches = summary.toCreate + summary.conflicts + problems.length;
  const shadowRuns = summary.legacy + problems.length;
  const reasons = [
    summary.toCreate > 0 && `${plural(summary.toCreate, 'record')} not imported yet: run "mio import"`,
    summary.conflicts > 0 && `${plural(summary.conflicts, 'conflict')}: see "mio evolution migration plan"`,
    problems.length > 0 && `${plural(problems.length, 'unreadable line')}: see "mio evolution status"`,
  ];
  return {
    source: 'store',
    status: healthy ? 'pass' : 'fail',
    shadowRuns,
    dualWriteRuns: 0,
    shadowMismatches: mismatches,
    dualWriteFailures: 0,
    mismatchRate: mismatches / Math.max(1, shadowRuns),
    reasons: reasons.filter((reason) => reason !== false),
  };
}

export function assessReadiness(input: ParsedInput<'evolution.readiness'>, call: Call): Readiness {
  const { store, machine } = call.mio;
  const project = projectToRead(call, input);
  const heading = { schemaVersion: 1 as const, project: project?.name ?? null };
  const samples = store.all<{ kind: string; matched: number | null }>(
    `SELECT kind, coalesce(record ->> 'matched', record ->> '$.shadow.matched') AS matched FROM legacy_records
     WHERE kind IN ('shadow', 'dual-write') AND ${IN_PROJECT_OR_GLOBAL} AND record ->> 'source' IS NOT 'store'`,
    spanOf(project),
  );
  if (samples.length === 0 && isOldHome(machine.mioHome)) return { ...heading, ...readinessOfMove(call.mio) };
  const { shadow = [], 'dual-write': writes = [] } = Object.groupBy(samples, ({ kind }) => kind);
  const shadowMismatches = shadow.filter(({ matched }) => matched !== 1).length;
  const dualWriteFailures = writes.filter(({ matched }) => matched !== 1).length;
  const mismatchRate = shadowMismatches / Math.max(1, shadow.length);
  const reasons = [
    shadow.length < input.minShadowRuns && `shadow samples ${shadow.length}/${input.minShadowRuns}`,
    mismatchRate > input.maxMismatchRate
      ? `shadow mismatch rate ${mismatchRate}`
      : shadowMismatches > 0 && `shadow mismatches ${shadowMismatches}`,
    writes.length === 0 && 'dual-write has no samples',
    dualWriteFailures > 0 && `dual-write failures ${dualWriteFailures}`,
  ].filter((reason) => reason !== false);
  const status = shadowMismatches + dualWriteFailures > 0 ? 'fail' : reasons.length > 0 ? 'hold' : 'pass';
  const counts = { shadowRuns: shadow.length, dualWriteRuns: writes.length, shadowMismatches, dualWriteFailures };
  return { ...heading, source: 'supplied', status, ...counts, mismatchRate, reasons };
}

export async function planAuthority(input: ParsedInput<'evolution.authorityPlan'>, call: Call): Promise<AuthorityPlan> {
  const { from, to, project } = input;
  const { status, reasons } = input.readiness ?? (await call.invoke('evolution.readiness', { project }));
  const plan = { schemaVersion: 1 as const, from, to };
  if (status !== 'pass') {
    return {
      ...plan,
      approved: false,
      blockers: reasons.length > 0 ? reasons : [`readiness is ${status}`],
      actions: [],
    };
  }
  const actions = [
    { type: 'set_authority', from, to },
    { type: 'keep_fallback', target: from },
    { type: 'monitor_cutover', target: to },
  ];
  return { ...plan, approved: true, blockers: [], actions };
}
