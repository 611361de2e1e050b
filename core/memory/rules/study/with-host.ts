import { askHost } from '../../../agents/hosts/ask.ts';
import type { Call } from '../../../base/operations/handlers.ts';
import { validate } from '../../../base/operations/validate.ts';
import { MioError, reasonOf } from '../../../contract/errors.ts';
import { type HostName, hostLabel } from '../../../contract/host-names.ts';
import { type Batch, learningOperations, type Submitted } from '../../../contract/learning.ts';
import { type Message, say, word } from '../../../contract/message.ts';
import type { ParsedInput } from '../../../contract/operations.ts';
import { objectIn } from './answer.ts';
import { submitFindings } from './submit.ts';

const ATTEMPTS = 2;

async function findingsOf(call: Call, host: HostName, batch: Batch): Promise<ParsedInput<'learn.submit'>> {
  const { mio, caller, signal } = call;
  let problem: Message | undefined;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const reminder = problem ? `\nYour last answer could not be used. ${word(problem)}` : '';
    const answer = await askHost(mio, host, batch.text + reminder, { ...mio.machine.env, ...caller.env }, signal);
    try {
      return validate(learningOperations['learn.submit'].input(), { batch: batch.id, rules: objectIn(answer).rules });
    } catch (error) {
      problem = reasonOf(error);
    }
  }
  throw new MioError(
    'invalid_input',
    say('{host} twice gave an answer that Mio cannot use, so this batch stays unread. {problem}', {
      host: hostLabel(host),
      problem,
    }),
  );
}

/** Null when no batch is left. */
export async function studyWithHost(
  { host, ...scope }: ParsedInput<'learn.run'>,
  call: Call,
): Promise<Submitted | null> {
  const { batch } = await call.invoke('learn.next', scope);
  return batch && submitFindings(call.mio, await findingsOf(call, host, batch));
}
