import { createHash } from 'node:crypto';
import { join } from 'node:path';
import { rulesPart } from '../../agents/adapter/parts.ts';
import type { Part, PartKind, Setup, Site } from '../../agents/adapter/setup.ts';
import { safeDiff } from '../../base/config-files/diff.ts';
import { isLink, NEW_FILE, readTextFile, type TextFile } from '../../base/config-files/text-file.ts';
import type { Mio } from '../../base/store/mio.ts';
import type { Machine } from '../../base/system/machine.ts';
import { MioError } from '../../contract/errors.ts';
import type { FileChange } from '../../contract/hosts.ts';
import { type WrittenFile, writtenFiles } from './records.ts';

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
export const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex');
export const isChange = ({ current, next }: FilePlan): boolean => current?.text !== next;

/** Undefined when Mio created the file, and null when the copy is lost. */
function savedOriginal(machine: Machine, record: WrittenFile | undefined): string | undefined | null {
  if (!record) return null;
  if (record.original === null) return undefined;
  return readTextFile(join(machine.mioHome, BACKUP_FOLDER, record.original))?.text ?? null;
}

/** A file that only held Mio's entries goes with them. A link stays, since it is the user's. */
function unlessEmptied(path: string, before: string | undefined, after: string): string | undefined {
  if (before === undefined) return after === '' ? undefined : after;
  return after !== before && /^\s*(\{\s*\}\s*)?$/.test(after) && !isLink(path) ? undefined : after;
}

/** The very bytes from before the install if nobody has touched the file since; else the file less Mio's entries. */
function withoutMio(machine: Machine, { path, parts, record, current }: Place): string | undefined {
  if (!current) return undefined;
  const original = savedOriginal(machine, record);
  const isUntouched = original !== null && hashOf(current.text) === record?.writtenHash;
  if (isUntouched && !(original === undefined && isLink(path))) return original;
  const rest = parts.reduceRight((text, part) => part.remove(text, original ?? ''), current.text);
  if (typeof original !== 'string') return unlessEmptied(path, current.text, rest);
  return original === '' ? (unlessEmptied(path, current.text, rest) ?? '') : rest;
}

type Place = Pick<FilePlan, 'path' | 'home' | 'parts' | 'record' | 'current'>;

function placesOf({ store }: Mio, setup: Setup, sites: Site[]): Place[] {
  return sites.flatMap((site) => {
    const written = writtenFiles(store, site.host);
    return [...Map.groupBy(setup.parts(site), ({ file }) => file)].map(([path, parts]) => ({
      path,
      home: site.folder,
      parts,
      record: written.find((file) => file.path === path),
      current: readTextFile(path),
    }));
  });
}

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
  if (next !== undefined && current?.encoding === 'latin1' && /[^\0-\x7f]/.test(ownText(place) ?? '')) {
    throw new MioError('config_invalid', `${path} is not UTF-8. Mio left it as it is: save it as UTF-8 and try again.`);
  }
  // Approvals alone are no sign of an install: the user may have written them.
  const holdsMio = record || own.some((part) => part.kind !== 'approvals' && part.remove(cleaned, '') !== cleaned);
  const original = holdsMio ? withoutMio(machine, place) : unlessEmptied(path, current?.text, cleaned);
  return { ...place, next, original, changedKinds };
}

export function planInstall(mio: Mio, setup: Setup, sites: Site[], approvals: Approvals): FilePlan[] {
  return placesOf(mio, setup, sites).map((place) => planFile(mio.machine, place, approvals));
}

export function planUninstall(mio: Mio, setup: Setup, sites: [Site, ...Site[]]): FilePlan[] {
  const places = placesOf(mio, setup, sites);
  // A setting may have moved a part to another file since, or its folder may be gone.
  const former = writtenFiles(mio.store, sites[0].host)
    .filter((record) => !places.some(({ path }) => path === record.path))
    .map((record): Place => {
      const parts = record.path.endsWith('.md') ? [rulesPart(record.path)] : [];
      return { path: record.path, home: record.home, parts, record, current: readTextFile(record.path) };
    });
  return [...places, ...former].map((place) => {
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
  return {
    path,
    action: !current ? 'create' : next === undefined ? 'delete' : 'edit',
    diff: safeDiff(path, current?.text, next, ownText(plan)),
  };
}
