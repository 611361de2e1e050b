import type { Migration } from '../migrate.ts';
import { initialSchema } from './001/index.ts';
import { secondSchema } from './002/index.ts';

/** Append only: a released migration never changes. */
export const MIGRATIONS: readonly Migration[] = [initialSchema, secondSchema];
