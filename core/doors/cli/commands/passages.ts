import { isAsking, type Passage, type PassageKind, passagesOf } from '../../../contract/passages.ts';
import type { Turn } from '../../../contract/turns.ts';

const LABELS: Record<PassageKind, string> = {
  prompt: '',
  message: 'Meanwhile',
  reply: 'Question',
  feedback: 'Feedback',
  pasted: 'Pasted',
  plan: 'Plan',
  explanation: '',
  answer: '',
  report: 'Report',
  summary: 'Summary of the conversation',
  title: "The host's title",
};

function describe(passage: Passage): string {
  const { kind, about, refused, text } = passage;
  const label = [LABELS[kind] + (refused ? ', not approved' : ''), about].filter(Boolean).join(': ');
  return `${label && `[${label}]\n`}${isAsking(passage) ? text.replace(/^/gm, '> ') : text}`;
}

/** All that was said before the turn's answer, one text a passage. What was said to the agent is quoted. */
export function describePassages(turn: Turn): string[] {
  return passagesOf({ ...turn, answer: '', hostTitle: null }).map(describe);
}
