import type { Mio } from '../../base/store/mio.ts';
import type { Caller } from '../../contract/caller.ts';
import { resumeForgetting } from '../../manage/data/forgetting.ts';
import { redactAnew } from '../../manage/data/redact-anew.ts';
import { takeOverOldHome } from '../../manage/legacy/take-over.ts';

/** Enough for a small home. The runtime does the rest of a large one. */
const REDACTING_SECONDS = { person: 1.5, agent: 0.1 };

export async function prepareStore(mio: Mio, caller: Caller): Promise<void> {
  takeOverOldHome(mio, caller.cwd);
  await resumeForgetting(mio, caller.door);
  // Not by `performance`, whose first use loads a module.
  const deadline = process.uptime() + (caller.door === 'mcp' ? REDACTING_SECONDS.agent : REDACTING_SECONDS.person);
  await redactAnew(mio, () => process.uptime() > deadline);
}
