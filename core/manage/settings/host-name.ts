import { MioError } from '../../contract/errors.ts';
import { toHostName } from '../../contract/host-names.ts';
import { say } from '../../contract/message.ts';

export function hostName(word: string): string {
  const name = toHostName(word);
  if (!name)
    throw new MioError('invalid_input', say('"{word}" is not a host. Run "mio agents" to list them.', { word }));
  return name;
}
