import { sep } from 'node:path';
import { codeOf, type ErrorCode, MioError, reasonOf } from '../../contract/errors.ts';
import { type Message, say } from '../../contract/message.ts';
import type { Machine } from '../system/machine.ts';

/** Turns the store's failures that a user can act on into a sentence. Any other error is returned as it is. */
export function explainStoreError(error: unknown, machine: Machine): unknown {
  const code = codeOf(error) ?? '';
  const explained = (as: ErrorCode, message: Message) => new MioError(as, message, { cause: error });
  const where = say("Mio's database in {home}", { home: machine.mioHome });
  const isInHome = error instanceof Error && 'path' in error && `${error.path}`.startsWith(machine.mioHome + sep);
  if (/^SQLITE_(FULL|IOERR_SHMSIZE)/.test(code) || (isInHome && /^(ENOSPC|EDQUOT)$/.test(code))) {
    return explained(
      'disk_full',
      say('The disk that holds {where} is full. Free some space; nothing stored is lost.', { where }),
    );
  }
  if (/^SQLITE_(CORRUPT|NOTADB)/.test(code)) {
    return explained(
      'store_corrupt',
      say('{where} is damaged ({reason}). Run "mio restore" to go back to the last backup; the damaged file is kept.', {
        where,
        reason: reasonOf(error),
      }),
    );
  }
  if (/^SQLITE_(READONLY|CANTOPEN|PERM)/.test(code) || (isInHome && /^(EROFS|EACCES|EPERM)$/.test(code))) {
    return explained(
      'store_unwritable',
      say('{where} cannot be written. Make that folder writable, or set MIO_HOME to another.', { where }),
    );
  }
  if (code.startsWith('SQLITE_BUSY')) {
    return explained('store_busy', say('{where} is held by another program. Try again in a moment.', { where }));
  }
  if (code.startsWith('SQLITE_IOERR')) {
    return explained(
      'io',
      say('{where} could not be read or written ({code}). Check the disk, and your quota on it.', { where, code }),
    );
  }
  return error;
}
