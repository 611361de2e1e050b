import { isObject } from '../../../base/system/objects.ts';
import { MioError, reasonOf } from '../../../contract/errors.ts';
import { say } from '../../../contract/message.ts';

/** The JSON object in a model's answer, which may have a fence or a sentence around it. */
export function objectIn(answer: string): Record<string, unknown> {
  const [from, to] = [answer.indexOf('{'), answer.lastIndexOf('}')];
  if (from < 0 || to < from) throw new MioError('invalid_input', say('The answer holds no JSON object.'));
  try {
    const value: unknown = JSON.parse(answer.slice(from, to + 1));
    return isObject(value) ? value : {};
  } catch (error) {
    throw new MioError('invalid_input', say('The answer is not valid JSON: {reason}', { reason: reasonOf(error) }));
  }
}
