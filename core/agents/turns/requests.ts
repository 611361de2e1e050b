// Tells a request that names a task from "yes", "commit" and "have a look at this".

import { titleOf } from './excerpts.ts';

const wordSet = (words: string) => new Set(words.split(/\s+/));

/** Assent, manners and the chores around git. A prompt of nothing else sets no task. */
const ROUTINE = wordSet(`about again ahead all already also alright amend an and any are as awesome back be both branch
  but can carry changes checkout commit commits continue cool could create do done draft everything exit fine first for
  from get git give go going good got great hello hey hi hmm in into is it just keep latest let lets lgtm like ll looks
  main make master me merge message my new next nice no nope now of ok okay on one open option or our please pls pr
  proceed pull push quit rebase request resume retry right second ship so sorry sounds stage start sure switch thank
  thanks that thats the them then these this those to too try up us we well with would yeah yep yes you your`);
/** With these, a prompt sets a task, but one that only its surroundings explain. */
const VAGUE = wordSet(`address at bug change check code comment comments current error errors failing fails feedback
  few fix following have help here how implement issue issues know last local look more need plan problem review see
  should some take tell there think thoughts want what work`);
const CHINESE_ROUTINE = /好的?|可以|行|是的?|对|嗯|继续|提交|推送|代码|合并|谢谢|请|帮我|一下|然后|并且?|吧|了/g;
const BARE_COMMAND = /^\/[\w:.-]+$/;
const MANNERS =
  /^(?:(?:ok(?:ay)?|so|now|hey|hi|hmm+|yeah|yes|great|thanks)[,.!]* +)*(?:(?:can|could|would) you +)?(?:please,? +)?/i;
/** No routine prompt is longer. */
const SHORT = 200;

/** Two Chinese characters say about as much as a word. */
function wordsBeyondRoutine(text: string): string[] {
  const plain = text.toLowerCase().replace(CHINESE_ROUTINE, ' ');
  // Unicode classes take a hook milliseconds to compile.
  const pattern = /^[\s!-~]*$/.test(plain) ? /[a-z]+/g : /\p{sc=Han}{1,2}|[^\P{L}\p{sc=Han}]+/gu;
  const words = plain.match(pattern) ?? [];
  return words.filter((word) => !ROUTINE.has(word) && !/^[a-z]$/.test(word));
}

export function isRoutine(prompt: string): boolean {
  if (prompt.length > SHORT) return false;
  return BARE_COMMAND.test(prompt.trim()) || wordsBeyondRoutine(prompt).length === 0;
}

export function isVague(title: string): boolean {
  return wordsBeyondRoutine(title.replace(/^\/\S+/, '')).filter((word) => !VAGUE.has(word)).length < 2;
}

/** Cut short, or an answer to what the agent said, such as "and the other one" or "5 looks easy". */
export function isFragment(title: string): boolean {
  return /…$|^(?:\d+[ .)]|(?:and|but|also|before|while) )/i.test(title);
}

function withoutManners(text: string): string {
  const [manners = ''] = MANNERS.exec(text) ?? [];
  const rest = text.slice(manners.length);
  if (!manners || !rest) return text;
  const order = /you/i.test(manners) ? rest.replace(/ ?\?$/m, '') : rest;
  return order.replace(/^[a-z](?=[a-z']* )/, (letter) => letter.toUpperCase());
}

/** After a lead-in such as "I got this feedback:", what follows is the task. */
export function requestTitle(prompt: string): string {
  const [, leadIn, rest] = /^([^\n]{1,160}?)[:：]\s+(\S.*)/s.exec(prompt) ?? [];
  const introduced = leadIn && rest && /\b(?:this|these|following)\b/i.test(leadIn) && isVague(leadIn) && titleOf(rest);
  return introduced && !isVague(introduced) ? introduced : titleOf(withoutManners(prompt.trim()));
}
