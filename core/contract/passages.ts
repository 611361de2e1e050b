// Hooks load this file, so nothing here may import zod.

export const PASSAGE_KINDS = [
  /** What began the turn. The turn's `origin` says who sent it. */
  'prompt',
  /** Sent while the agent worked. */
  'message',
  /** The user's answer to a question of the agent, which is its `about`. */
  'reply',
  /** The user's words on refusing or approving a tool or a plan. */
  'feedback',
  /** What the host marks as pasted or attached. */
  'pasted',
  'plan',
  /** Said by the agent between its calls. */
  'explanation',
  /** Said by the agent on stopping. A hook can have it go on, so a turn may have several. */
  'answer',
  /** From a sub-agent, a teammate or an adviser, whose task or name is its `about`. */
  'report',
  /** What the host kept of the conversation when it compacted it. */
  'summary',
  /** The host's own name for the session. */
  'title',
] as const;
export type PassageKind = (typeof PASSAGE_KINDS)[number];

/** Something that was said in a turn, redacted and cut to size. */
export interface Passage {
  kind: PassageKind;
  text: string;
  about?: string;
  /** Set on a reply that is one of the options offered, and so in the agent's words. */
  picked?: true;
  /** Set on a plan that the user did not approve. */
  refused?: true;
}

export interface Spoken {
  prompt: string;
  answer: string;
  passages: Passage[];
  hostTitle?: string | null;
}

const ASKING: readonly PassageKind[] = ['prompt', 'message', 'reply', 'feedback', 'pasted'];

/** Whether it was said to the agent rather than by it. */
export function isAsking({ kind }: Passage): boolean {
  return ASKING.includes(kind);
}

/** All that was said in a turn, in order and once each: its prompt, its passages, its answer and the host's title. */
export function passagesOf({ prompt, answer, passages, hostTitle }: Spoken): Passage[] {
  const all: Passage[] = [
    { kind: 'prompt', text: passages[0]?.kind === 'prompt' ? '' : prompt },
    ...passages,
    { kind: 'answer', text: answer },
    { kind: 'title', text: hostTitle ?? '' },
  ];
  return all.filter(({ text }) => text);
}

/** A reply such as "yes" means nothing without its question. */
export function fullText({ about, text }: Passage): string {
  return about ? `${about} — ${text}` : text;
}
