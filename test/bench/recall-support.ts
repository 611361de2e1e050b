// Shared by the recall benchmarks, which run Mio's code in this process on a throw-away store.

import { globSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { invoker } from '../../core/base/operations/request.ts';
import { ensureProject } from '../../core/base/projects/identity.ts';
import { openMio } from '../../core/base/store/mio.ts';
import { createDispatcher } from '../../core/doors/dispatch/dispatcher.ts';
import { localHandlers } from '../../core/doors/dispatch/local-handlers.ts';
import { embedRecords } from '../../core/memory/meaning/embed-records.ts';
import { search } from '../../core/memory/search/search.ts';
import { addNote, addTurn, edited, ran } from '../memory/recall/history.ts';
import { embed } from '../support/model.ts';
import { ROOT } from '../support/sandbox.ts';
import { options, seededRandom } from './measure.ts';

export async function withStore(work) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'mio-bench-')));
  const project = join(home, 'project');
  mkdirSync(project);
  const machine = {
    platform: process.platform,
    env: {},
    home,
    mioHome: join(home, 'mio'),
    executable: process.execPath,
    isElectron: false,
    programs: join(ROOT, 'dist/bin'),
    now: Date.now,
  };
  const mio = openMio(machine, 'bench');
  const invoke = invoker(createDispatcher(mio, localHandlers), { caller: { door: 'cli', cwd: project, env: {} } });
  try {
    return await work({ mio, home, project, invoke });
  } finally {
    mio.close();
    rmSync(home, { recursive: true, force: true });
  }
}

/** These three use the model in this process, unless `--words` is given. */
export const embedAll = ({ mio }) => options.words || embedRecords(mio, embed);

export const vectorOf = async (text) => (options.words ? undefined : (await embed([text]))[0]);

export async function find({ mio }, query, limit) {
  return search(mio, { projectId: null, query, limit, vector: await vectorOf(query) }).results;
}

/** The paths of public data files. */
export const dataFiles = (...names) => names.map((name) => join(options.shared, 'data', name));

export const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`;

/** Real technical prose: the paragraphs of the installed packages' documentation, in order. */
export function paragraphs() {
  const folder = realpathSync(join(ROOT, 'node_modules'));
  const texts = globSync('{*,@*/*}/{,docs/,docs/*/}*.md', { cwd: folder })
    .filter((file) => !/licen[cs]e/i.test(file))
    .sort()
    .flatMap((file) => readFileSync(join(folder, file), 'utf8').split(/\n\s*\n/))
    .map((text) => text.replace(/\]\([^)]*\)|https?:\S+/g, '').trim())
    .filter((text) => text.length > 60 && text.length < 1500);
  return [...new Set(texts)];
}

const REPLIES = [
  'ok go on',
  'yes',
  'continue',
  'run the tests',
  'try again',
  'commit it',
  'thanks',
  'fix the lint warnings',
];
const REQUESTS = ['Can you look at this:', 'Implement this:', 'Why does it say:', 'Fix:', 'Add a test for this:'];

/** Fills the project with sessions of 20 turns, each on one stretch of prose. */
export function addHistory(box, turns, answerParagraphs) {
  const prose = paragraphs();
  const random = seededRandom(7);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const projectId = ensureProject(box.mio, box.project).id;
  const rows = [];
  for (let turn = 0, start = 0; turn < turns; turn++) {
    if (turn % 20 === 0) start = Math.floor(random() * (prose.length - 100));
    const nearby = () => prose[start + Math.floor(random() * 100)];
    const file = `src/${nearby().match(/[a-z]{5,}/)?.[0]}.ts`;
    const failure = random() < 0.1 ? [ran('npm test', 1, `TypeError: ${nearby().slice(0, 80)}`)] : [];
    rows.push({
      project_id: projectId,
      session_id: `history-${Math.floor(turn / 20)}`,
      started_at: Date.now() - (turns - turn) * 600_000,
      prompt: random() < 0.25 ? pick(REPLIES) : `${pick(REQUESTS)} ${nearby().slice(0, 200)}`,
      answer: Array.from({ length: answerParagraphs }, nearby).join('\n\n'),
      steps: [...failure, edited(file), ran('npm test')],
    });
  }
  const before = process.cpuUsage();
  for (let at = 0; at < turns; at += 200) {
    box.mio.store.write('turns', () => rows.slice(at, at + 200).map((row) => addTurn(box, row)));
  }
  const { user, system } = process.cpuUsage(before);
  return {
    cpuMs: (user + system) / 1000,
    textBytes: rows.reduce((all, row) => all + row.prompt.length + row.answer.length, 0),
  };
}

const QUERIES = 300;
const PROJECTS = 20;
const VOCABULARY = 50_000;

/** Fills the store with invented words, a tenth as notes. Returns more such words, and queries for some records. */
export function addRecords(box, count) {
  const random = seededRandom(11);
  const below = (limit) => Math.floor(random() * limit);
  const syllable = () => 'bdfgklmnprtvz'[below(13)] + 'aiou'[below(4)];
  const vocabulary = Array.from({ length: VOCABULARY }, () => Array.from({ length: 3 + below(2) }, syllable).join(''));
  // Zipf's law, less the twenty commonest words, which in real text are stop words.
  const words = (length) => Array.from({ length }, () => vocabulary[Math.floor(20 * (VOCABULARY / 20) ** random())]);
  const projects = Array.from({ length: PROJECTS }, (_, at) => ensureProject(box.mio, join(box.home, `p${at}`)).id);
  const targets = [];
  for (let batch = 0; batch < count; batch += 1000) {
    box.mio.store.write('turns', () => {
      for (let at = batch; at < batch + 1000; at++) {
        const session = Math.floor(at / 20);
        const project_id = projects[session % PROJECTS];
        const text = words(20 + below(40));
        const id =
          at % 10 === 0
            ? addNote(box, { project_id, content: text.join(' ') })
            : addTurn(box, {
                project_id,
                session_id: `s${session}`,
                prompt: text.slice(0, 8).join(' '),
                answer: text.slice(8).join(' '),
              });
        if (random() > QUERIES / count) continue;
        // Four of the record's words, and two that need not be in it.
        const query = [...Array.from({ length: 4 }, () => text[below(text.length)]), ...words(2)].join(' ');
        targets.push({ id, project: project_id, query });
      }
    });
  }
  return { words, targets };
}
