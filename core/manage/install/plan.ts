import { hash } from 'node:crypto';
import { join } from 'node:path';
import { rulesPart } from '../../agents/adapter/parts.ts';
import type { Part, PartKind, Setup, Site } from '../../agents/adapter/setup.ts';
import { safeDiff } from '../../base/config-files/diff.ts';
import { fileKey, isLinked } from '../../base/config-files/links.ts';
import { checkTakesBlock, NEW_FILE, readable, type TextFile } from '../../base/config-files/text-file.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Machine } from '../../base/system/machine.ts';
import type { HostName } from '../../contract/host-names.ts';
import type { FileChange } from '../../contract/hosts.ts';
import { isRulesFile, readHostFile } from './host-file.ts';
import { recordedHosts, type WrittenFile, writtenFiles } from './records.ts';

/** What is to become of one file. An undefined text is a file that does not exist. */
export interface FilePlan {
  path: string;
  home: string;
  parts: Part[];
  record: WrittenFile | undefined;
  current: TextFile | undefined;
  next: string | undefined;
  /** What an uninstall is to give back. */
  original: string | undefined;
  /** The parts that `next` puts right. */
  changedKinds: PartKind[];
}

/** `leave` is for approvals that are not Mio's doing, and so not Mio's to take back. */
type Approvals = 'write' | 'withdraw' | 'leave';

export const BACKUP_FOLDER = 'host-backups';
export const hashOf = (text: string): string => hash('sha256', text);
export const isChange = ({ current, next }: FilePlan): boolean => current?.text !== next;

/** Undefined when Mio created the file, and null when the copy is lost. */
function savedOriginal(machine: Machine, record: WrittenFile | undefined): string | undefined | null {
  if (!record) return null;
  if (record.original === null) return undefined;
  return readHostFile(record.path, join(machine.mioHome, BACKUP_FOLDER, record.original))?.text ?? null;
}

/** A file that only held Mio's entries goes with them. A link stays, since it is the user's. */
function unlessEmptied(path: string, before: string | undefined, after: string): string | undefined {
  if (before === undefined) return after === '' ? undefined : after;
  return after !== before && /^\s*(\{\s*\}\s*)?$/.test(after) && !isLinked(path) ? undefined : after;
}

/** The very bytes from before the install if nobody has touched the file since; else the file less Mio's entries. */
function withoutMio(machine: Machine, { path, parts, record, current }: Place): string | undefined {
  if (!current) return undefined;
  const original = savedOriginal(machine, record);
  const isUntouched = original !== null && hashOf(current.text) === record?.writtenHash;
  if (isUntouched && !(original === undefined && isLinked(path))) return original;
  const rest = parts.reduceRight((text, part) => part.remove(text, original ?? ''), current.text);
  if (typeof original !== 'string') return unlessEmptied(path, current.text, rest);
  return original === '' ? (unlessEmptied(path, current.text, rest) ?? '') : rest;
}

type Place = Pick<FilePlan, 'path' | 'home' | 'parts' | 'record' | 'current'>;

/** One for each file, however many of the host's paths lead to it. The spelling that is on record goes first. */
function placesOf({ store }: Mio, setup: Setup, sites: [Site, ...Site[]]): Place[] {
  const written = writtenFiles(store, sites[0].host);
  const parts = sites.flatMap((site) => setup.parts(site).map((part) => ({ part, home: site.folder })));
  return [...Map.groupBy(parts, ({ part }) => fileKey(part.file))].flatMap(([key, sharing]) => {
    const record = written.find(({ path }) => fileKey(path) === key);
    return sharing.slice(0, 1).map(({ part, home }) => {
      const path = record?.path ?? part.file;
      return { path, home, parts: sharing.map((one) => one.part), record, current: readHostFile(path) };
    });
  });
}

/** Tells the rules files that hosts other than `leaving` have their block in, such as one in a dotfiles repository. */
function sharedRules({ store }: Mio, leaving: readonly HostName[]): (place: Place) => boolean {
  const staying = recordedHosts(store).filter((host) => !leaving.includes(host));
  const keys = new Set(staying.flatMap((host) => writtenFiles(store, host)).map(({ path }) => fileKey(path)));
  return ({ path }) => isRulesFile(path) && keys.has(fileKey(path));
}

/** The file stays as it is, and is taken off this host's record. */
const letGo = (place: Place): FilePlan => ({
  ...place,
  next: place.current?.text,
  original: place.current?.text,
  changedKinds: [],
});

function planFile(machine: Machine, place: Place, approvals: Approvals): FilePlan {
  const { path, parts, record, current } = place;
  const changedKinds: PartKind[] = [];
  const before = current?.text ?? '';
  const old = parts.filter(({ kind }) => kind === 'old');
  const own = parts.filter(({ kind }) => kind !== 'old' && (kind !== 'approvals' || approvals !== 'leave'));
  const isWithdrawn = ({ kind }: Part) => kind === 'approvals' && approvals === 'withdraw';
  const step = (text: string, part: Part) => {
    const after = isWithdrawn(part) ? part.remove(text, savedOriginal(machine, record) ?? '') : part.add(text);
    if (after !== text) changedKinds.push(part.kind);
    return after;
  };
  const cleaned = old.reduce(step, before);
  const next = unlessEmptied(path, current?.text, own.reduce(step, cleaned));
  if (current && isRulesFile(path) && changedKinds.includes('rules')) checkTakesBlock(path, current);
  // Approvals alone are no sign of an install: the user may have written them.
  const holdsMio = record || own.some((part) => part.kind !== 'approvals' && part.remove(cleaned, '') !== cleaned);
  const original = holdsMio ? withoutMio(machine, place) : unlessEmptied(path, current?.text, cleaned);
  return { ...place, next, original, changedKinds };
}

export function planInstall(mio: Mio, setup: Setup, sites: [Site, ...Site[]], approvals: Approvals): FilePlan[] {
  const isShared = sharedRules(mio, [sites[0].host]);
  const isUnused = ({ parts }: Place) => parts.every(({ kind }) => kind === 'old');
  return placesOf(mio, setup, sites).map((place) =>
    isUnused(place) && isShared(place) ? letGo(place) : planFile(mio.machine, place, approvals),
  );
}

/** `alongWith` are the hosts that a dry run has already taken Mio out of. */
export function planUninstall(
  mio: Mio,
  setup: Setup,
  sites: [Site, ...Site[]],
  alongWith: readonly HostName[] = [],
): FilePlan[] {
  const { host } = sites[0];
  const places = placesOf(mio, setup, sites);
  // A setting may have moved a part to another file since, or its folder may be gone.
  const former = writtenFiles(mio.store, host)
    .filter((record) => !places.some(({ path }) => path === record.path))
    .map((record): Place => {
      const parts = isRulesFile(record.path) ? [rulesPart(record.path)] : [];
      return { path: record.path, home: record.home, parts, record, current: readHostFile(record.path) };
    });
  const isShared = sharedRules(mio, [host, ...alongWith]);
  const all = [...places, ...former];
  const keys = all.map(({ path }) => fileKey(path));
  return all.map((place, index) => {
    if (isShared(place) || keys.indexOf(fileKey(place.path)) < index) return letGo(place);
    const next = withoutMio(mio.machine, place);
    return { ...place, next, original: next, changedKinds: [] };
  });
}

/** Mio's entries as they would stand in an empty file; undefined for a file that holds no settings. */
function ownText({ parts }: Place): string | undefined {
  if (!parts.some(({ structured }) => structured)) return undefined;
  return parts.reduce((text, part) => part.add(text), NEW_FILE.text);
}

export function describePlan(plan: FilePlan): FileChange {
  const { path, current, next } = plan;
  const shown = (text: string | undefined) => text && readable(text, current ?? NEW_FILE);
  return {
    path,
    action: !current ? 'create' : next === undefined ? 'delete' : 'edit',
    diff: safeDiff(path, shown(current?.text), shown(next), ownText(plan)),
  };
}
