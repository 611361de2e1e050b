// Session recall on LoCoMo.
// Each conversation is stored as turns of two utterances. A question is a hit at k when one of the first k distinct
// sessions among 20 results holds evidence for it.
import { readFileSync } from 'node:fs';
import { addTurn } from '../memory/recall/history.ts';
import { dataFiles, embedAll, find, percent, withStore } from './recall-support.ts';

const [path] = dataFiles('locomo-dev.json');

function addSession(box, { id, date, turns }) {
  const texts = turns.map(({ speaker, text }) => `${speaker}: ${text}`);
  for (let at = 0; at < texts.length; at += 2) {
    addTurn(box, {
      session_id: id,
      prompt: texts[at],
      answer: texts[at + 1] ?? 'OK.',
      started_at: Date.parse(date) + at * 60_000,
    });
  }
}

const places = [];
for (const { sessions, questions } of JSON.parse(readFileSync(path, 'utf8'))) {
  await withStore(async (box) => {
    for (const session of sessions) addSession(box, session);
    await embedAll(box);
    for (const { question, evidence } of questions) {
      const results = await find(box, question, 20);
      const ranked = [...new Set(results.map(({ sessionId }) => sessionId))];
      places.push(ranked.findIndex((id) => evidence.some((utterance) => utterance.startsWith(`${id}:`))));
    }
  });
}
const hits = (k) => percent(places.filter((place) => place >= 0 && place < k).length, places.length);
console.log(`  LoCoMo, ${places.length} questions: hit@1 ${hits(1)} (target 80), hit@5 ${hits(5)} (target 96)`);
