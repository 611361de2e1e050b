import type { Mio } from '../../base/store/mio.ts';
import type { Caller } from '../../contract/caller.ts';
import { resumeForgetting } from '../../manage/data/forgetting.ts';
import { redactAnew } from '../../manage/data/redact-anew.ts';
import { takeOverOldHome } from '../../manage/legacy/take-over.ts';

/** Enough for a small home. The runtime does the rest of a large one. */
const REDACTING_MS = { person: 1500, agent: 100 };

export async function prepareStore(mio: Mio, caller: Caller): Promise<void> {
  takeOverOldHome(mio, caller.cwd);
  await resumeForgetting(mio, caller.door);
  const deadline = performance.now() + (caller.door === 'mcp' ? REDACTING_MS.agent : REDACTING_MS.person);
  await redactAnew(mio, () => performance.now() > deadline);
}
