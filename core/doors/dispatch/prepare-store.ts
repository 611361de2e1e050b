import type { Mio } from '../../base/store/mio.ts';
import type { Caller } from '../../contract/caller.ts';
import { resumeForgetting } from '../../manage/data/forgetting.ts';
import { takeOverOldHome } from '../../manage/legacy/take-over.ts';

export function prepareStore(mio: Mio, caller: Caller): Promise<void> {
  takeOverOldHome(mio, caller.cwd);
  return resumeForgetting(mio, caller.door);
}
