import { randomUUID } from 'node:crypto';
import { sessionStartContext } from '../../../core/memory/recall/opening.ts';
import { conversation } from '../observer/conversation.ts';

let began = Date.now() - 30 * 86_400_000;

/** A session, later than all before it, that opens with a task and goes on with these messages. */
export async function said(box, ...messages) {
  began += 3_600_000;
  const talk = conversation(box, { began }).turn(`Work on ticket ${randomUUID().slice(0, 8)}`);
  for (const message of messages) talk.turn(message);
  const turns = (await talk.read()).filter(({ sessionId }) => sessionId === talk.id);
  return { id: talk.id, turnOf: (message) => turns.find(({ prompt }) => prompt === message).id };
}

export const learned = (box) => box.invoke('learn.list');
export const texts = (lessons) => lessons.map(({ content }) => content);
export const rules = async (box) => texts((await learned(box)).rules);
export const audience = (box, host = 'claude-code') => ({ host, sessionId: randomUUID(), cwd: box.project });
export const opening = (box, host) => sessionStartContext(box.mio, audience(box, host)) ?? '';
