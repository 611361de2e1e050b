// Operations read a name within the caller's project, so `--project` and `--all` are applied here.
import { existsSync } from 'node:fs';
import { getProject } from '../../base/projects/catalog.ts';
import { scopedProject } from '../../base/projects/scope.ts';
import { MioError } from '../../contract/errors.ts';
import { verbatim } from '../../contract/message.ts';
import { findJobRow } from '../../supervision/jobs/rows.ts';
import { findWatch } from '../../supervision/watches/rows.ts';
import { findSource } from '../../supervision/watches/sources.ts';
import type { Cli } from './cli.ts';

export const jobId = (cli: Cli, reference: string): string => findJobRow(cli, reference, cli.scope()).id;

export const watchId = (cli: Cli, reference: string): string => findWatch(cli, reference, cli.scope()).id;

export const sourceId = (cli: Cli, reference: string): string => findSource(cli, reference, cli.scope()).id;

/** Where a command runs without `--cwd`: in the root of another `--project`, else (undefined) in the current folder. */
export function projectFolder(cli: Cli): string | undefined {
  const chosen = scopedProject(cli, { project: cli.scope().project });
  if (!chosen || chosen.root === scopedProject(cli, {})?.root) return undefined;
  const root = chosen.root ?? getProject(cli.mio.store, chosen.id).roots.find((folder) => existsSync(folder));
  if (root) return root;
  throw new MioError('not_found', verbatim(`The project ${chosen.name} has no folder here. Name one with --cwd.`));
}

/** For the commands at which ignoring `--project` would give away or change more than was meant. */
export function refuseProject(cli: Cli, reason: string): void {
  if (cli.scope().project !== undefined)
    throw new MioError('usage', verbatim(`--project cannot be used here. ${reason}`));
}
