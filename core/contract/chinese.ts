// Only the window and the tray load this. Everything else imports its type.
import { agents } from './chinese/agents.ts';
import { base } from './chinese/base.ts';
import { data } from './chinese/data.ts';
import { doors } from './chinese/doors.ts';
import { insights } from './chinese/insights.ts';
import { jobs } from './chinese/jobs.ts';
import { manage } from './chinese/manage.ts';
import { memory } from './chinese/memory.ts';
import { supervision } from './chinese/supervision.ts';
import { terms } from './chinese/terms.ts';
import type { NamesIn } from './message.ts';

export const CHINESE = {
  ...terms,
  ...base,
  ...jobs,
  ...data,
  ...insights,
  ...agents,
  ...memory,
  ...supervision,
  ...manage,
  ...doors,
};

type Table = typeof CHINESE;
type Unshared<One, Other> = Exclude<One, Other> | Exclude<Other, One>;
type None<Codes extends never> = Codes;

/** Fails to compile, naming the code, when a Chinese wording has other values than its English one. */
export type WithOtherValues = None<
  { [Code in keyof Table]: [Unshared<NamesIn<Code>, NamesIn<Table[Code]>>] extends [never] ? never : Code }[keyof Table]
>;
