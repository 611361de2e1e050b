import type { z } from 'zod';
import { approvalOperations } from './approvals.ts';
import { continuationOperations } from './continuation.ts';
import { dataOperations } from './data.ts';
import { eventOperations } from './events.ts';
import { hostOperations } from './hosts.ts';
import { insightOperations } from './insights.ts';
import { jobOperations } from './jobs.ts';
import { learningOperations } from './learning.ts';
import { legacyOperations } from './legacy.ts';
import { memoryOperations } from './memory.ts';
import { modelOperations } from './model.ts';
import { observerOperations } from './observer.ts';
import { packageOperations } from './package.ts';
import { projectOperations } from './projects.ts';
import { recallOperations } from './recall.ts';
import { recapOperations } from './recap.ts';
import { runtimeOperations } from './runtime.ts';
import { settingsOperations } from './settings.ts';
import { sharingOperations } from './sharing.ts';
import { stackOperations } from './stacks.ts';
import { syncOperations } from './sync.ts';
import { terminalOperations } from './terminals.ts';
import { turnOperations } from './turns.ts';
import { wakeOperations } from './wakes.ts';
import { watchOperations } from './watches.ts';

/** Everything Mio can do. MCP, the CLI, the window and the dashboard are doors onto this table. */
export const operations = {
  ...runtimeOperations,
  ...settingsOperations,
  ...projectOperations,
  ...memoryOperations,
  ...recallOperations,
  ...learningOperations,
  ...sharingOperations,
  ...modelOperations,
  ...turnOperations,
  ...recapOperations,
  ...observerOperations,
  ...hostOperations,
  ...jobOperations,
  ...approvalOperations,
  ...terminalOperations,
  ...stackOperations,
  ...watchOperations,
  ...eventOperations,
  ...wakeOperations,
  ...continuationOperations,
  ...insightOperations,
  ...legacyOperations,
  ...dataOperations,
  ...syncOperations,
  ...packageOperations,
};

type Table = typeof operations;

export type OperationName = keyof Table;
export type LocalOperationName = {
  [Name in OperationName]: true extends Table[Name]['inRuntime'] ? never : Name;
}[OperationName];
export type Input<Name extends OperationName> = z.input<ReturnType<Table[Name]['input']>>;
export type ParsedInput<Name extends OperationName> = z.output<ReturnType<Table[Name]['input']>>;
export type Output<Name extends OperationName> = NonNullable<Table[Name]['result']>;

export type Invoke = <Name extends OperationName>(name: Name, input: Input<Name>) => Promise<Output<Name>>;

export function isOperationName(name: string): name is OperationName {
  return Object.hasOwn(operations, name);
}
