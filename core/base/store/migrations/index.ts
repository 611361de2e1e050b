import type { Migration } from '../migrate.ts';
import { initialSchema } from './001/index.ts';

/** Append only: a released migration never changes. */
export const MIGRATIONS: readonly Migration[] = [initialSchema];
