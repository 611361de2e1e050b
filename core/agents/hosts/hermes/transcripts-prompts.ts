// Hermes writes its own notices, and the bodies of skills, as the user's messages.

import type { Origin } from '../../../contract/turns.ts';
import { type Fields, text } from '../../turns/fields.ts';

const SKILL = /^\[(?:IMPORTANT|SYSTEM): The user has invoked the "([^"\n]+)" skill/;
const SKILL_REQUEST = /(?:instruction alongside the skill invocation|\nUser instruction): /g;
const SKILL_SEQUEL = /\n\n\[(?:Runtime note:|Loaded as part of the )/;
const CRON_ADVICE = /^\[(?:IMPORTANT|SYSTEM): You are running as a scheduled cron job.*?\]\n\n/s;
/** Put before what the user wrote. */
const NOTE = /^\[(?:System note|Note|Replying to): .*?\]\n\n(?=\S)/s;
const WAKE = /^\[(?:(?:IMPORTANT|SYSTEM): Background process|ASYNC DELEGATION)/;
const HOST_MESSAGE =
  /^(?:\[(?:Continuing toward your standing goal|System(?: note)?:|SYSTEM:|IMPORTANT:|Your active task list)|You've reached the maximum number of tool-calling)/;
const STEER_OPENING = '[OUT-OF-BAND USER MESSAGE';
const STEER_CLOSING = '[/OUT-OF-BAND USER MESSAGE]';

export const SUMMARY = /^\[CONTEXT (?:COMPACTION|SUMMARY)[^\]]*\][^\n]*\n/;

/** By a session's `source`. */
const SOURCES = new Map<unknown, Origin>([
  ['cron', 'schedule'],
  ['tool', 'program'],
  ['webhook', 'program'],
  ['kanban', 'program'],
]);

/** What was typed while the agent worked is added to the end of a tool's result, or is a row of its own. */
export function splitSteering(content: string): [rest: string, typed: string] {
  const start = content.trimEnd().endsWith(STEER_CLOSING) ? content.lastIndexOf(STEER_OPENING) : -1;
  if (start < 0) return [content, ''];
  return [content.slice(0, start), content.slice(content.indexOf(']', start) + 1, content.lastIndexOf(STEER_CLOSING))];
}

function withoutWrappers(content: string): string {
  const skill = SKILL.exec(content)?.[1];
  if (!skill) return content.replace(CRON_ADVICE, '').replace(NOTE, '');
  const marker = [...content.matchAll(SKILL_REQUEST)].at(-1);
  const request = marker ? content.slice(marker.index + marker[0].length) : '';
  return `/${skill} ${request.split(SKILL_SEQUEL, 1)[0]?.replace(CRON_ADVICE, '')}`;
}

/** The origin is undefined for the user, or for a sub-agent's parent. */
export function promptOf(content: string, row: Fields, session: Fields): { prompt: string; origin?: Origin } {
  const prompt = withoutWrappers(content);
  if (WAKE.test(prompt) || /notification|_complete$/.test(text(row.display_kind))) return { prompt, origin: 'wake' };
  if (HOST_MESSAGE.test(prompt) || /^auto_continue$|_switch$/.test(text(row.display_kind)))
    return { prompt, origin: 'host' };
  return { prompt, origin: SOURCES.get(session.source) };
}
