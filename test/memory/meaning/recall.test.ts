import { describe, expect, test } from 'vitest';
import { HOSTS } from '../../../core/agents/hosts/registry.ts';
import { respond } from '../../../core/doors/hook/respond.ts';
import { embedRecords } from '../../../core/memory/meaning/embed-records.ts';
import { promptContext } from '../../../core/memory/recall/unasked.ts';
import { isInOtherLanguage } from '../../../core/memory/terms/languages.ts';
import { embed, hasModel, MODEL_CACHE } from '../../support/model.ts';
import { sandbox } from '../../support/sandbox.ts';
import { addNote, addTurn } from '../recall/history.ts';

const NOTE = 'Customers may ask for a refund within thirty days of their purchase.';
const RELATED = 'how long can shoppers wait to get their money back?';

let sessions = 0;
const told = (box, prompt, vector = undefined, sessionId = `asking-${sessions++}`) =>
  promptContext(box.mio, { host: 'codex', sessionId, cwd: box.project }, prompt, vector);
const understood = async (box, prompt, sessionId = undefined) =>
  told(box, prompt, (await embed([prompt]))[0], sessionId);
const payloadOf = (box, prompt) => ({
  hook_event_name: 'UserPromptSubmit',
  session_id: `asking-${sessions++}`,
  cwd: box.project,
  prompt,
});

test.each([
  [
    'Hay que vaciar la cola antes de desplegar, porque ahora siempre está llena',
    'hay que pensarlo antes, porque ahora siempre está así',
    'vaciar la cola para desplegar',
  ],
  [
    'Lo state del font non deve mai essere salvato prima del login',
    'questo non deve mai essere fatto prima',
    'dove viene salvato lo state del font?',
  ],
  [
    'Cuando la cola se llena, se avisa para no borrar los mensajes sin más',
    'cuando puedas, para que se vea sin más',
    'borra los mensajes de la cola',
  ],
  [
    'Wenn die Warteschlange voll ist, darf man keine Nachrichten löschen',
    'wenn man will, ist das auch gut',
    'Nachrichten aus der Warteschlange löschen',
  ],
  [
    'Если очередь заполнена, сообщения удалять нельзя, только потом',
    'если можно, то только потом',
    'удалять сообщения, когда очередь заполнена',
  ],
])('function words in common bring nothing in other languages: %s', (content, unrelated, related) => {
  const box = sandbox();
  const id = addNote(box, { content });
  expect(told(box, unrelated)).toBeNull();
  expect(told(box, related)).toContain(id);
});

test.each([
  'Arrays are in Z, N, E order, with Z positive up',
  'plot y against z',
  'font comment missing',
  'email design review',
])('English is not taken for another language: %s', (text) => {
  expect(isInOtherLanguage(text)).toBe(false);
});

test.each([
  ['claude-code', (words) => `<task-notification>\n<summary>${words}</summary>\n</task-notification>`],
  ['codex', (words) => `<subagent_notification>${words}</subagent_notification>`],
])('a notice from %s recalls nothing', async (host, notice) => {
  const box = sandbox();
  const id = addNote(box, { content: 'Vacuum the ledger partition in clickhouse only on Sundays' });
  const protocol = await HOSTS[host].loadHook();
  const answer = (prompt) =>
    JSON.stringify(respond(box.mio, { host, protocol, payload: payloadOf(box, prompt), deadline: Infinity }) ?? '');
  const words = 'vacuum the ledger partition in clickhouse';
  expect(answer(notice(words))).not.toContain(id);
  expect(answer(words)).toContain(id);
});

describe.runIf(hasModel('Recall by meaning'))('with the model', () => {
  test('a prompt in other words brings a note, and an unrelated one does not', async () => {
    const box = sandbox();
    const id = addNote(box, { content: NOTE });
    await embedRecords(box.mio, embed);
    expect(told(box, RELATED)).toBeNull();
    expect(await understood(box, RELATED)).toContain(id);
    expect(await understood(box, 'make the footer grey within the dark theme')).toBeNull();
  });

  test('an earlier turn is quoted at its finding, but not to the session that it is from', async () => {
    const box = sandbox();
    const finding = 'The nightly invoice export times out because the ledger query scans every partition. ';
    const answer = `${'I read the stylesheet and aligned the icons.\n\n'.repeat(40)}## Cause\n${finding.repeat(6)}`;
    addTurn(box, { session_id: 'earlier', prompt: 'Have a look around', answer });
    await embedRecords(box.mio, embed);
    const prompt = 'the nightly invoice export times out again on the ledger';
    expect(await understood(box, prompt)).toMatch(/Asked: Have a look around Answered: .{0,20}The nightly invoice/);
    expect(await understood(box, prompt, 'earlier')).toBeNull();
  });

  test.each([
    ['fix-export', 9, true],
    ['main', 9, false],
    ['staging', 0, false],
  ])('work on the branch %s, beside %i turns elsewhere, needs less in common: %s', async (branch, others, isTold) => {
    const box = sandbox();
    box.git(box.project, 'checkout', '-B', branch);
    const answer = 'The nightly invoice export times out because the ledger query scans every partition.';
    addTurn(box, { session_id: 'earlier', branch, prompt: 'Have a look around', answer });
    for (let at = 0; at < others; at++) addTurn(box, { branch: 'icons', prompt: `Align icon ${at}` });
    await embedRecords(box.mio, embed);
    expect((await understood(box, 'why is sending the invoices at night so slow?')) !== null).toBe(isTold);
    expect(await understood(box, 'make the footer grey within the dark theme')).toBeNull();
  });

  test('the built hook goes by words until the runtime has the model loaded', async () => {
    const box = sandbox({ env: { MIO_MODEL_DIR: MODEL_CACHE, MIO_HOOK_TIMEOUT_MS: '30000' } });
    const id = addNote(box, { content: NOTE });
    await embedRecords(box.mio, embed);
    await box.run(['runtime', 'start']);
    const hook = async () =>
      (await box.run(['hook', 'codex'], { input: JSON.stringify(payloadOf(box, RELATED)) })).stdout;
    expect(await hook()).not.toContain(id);
    await box.invoke('model.catchUp');
    await expect.poll(hook).toContain(id);
  });
});
