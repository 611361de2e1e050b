// How many of the commits made in real sessions lead back to them, and how long a week's recap is.
import { execFileSync } from 'node:child_process';
import { globSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { recapText } from '../../core/memory/recap/text.ts';
import { inSandbox, options, show, spread, timed } from './measure.ts';

const DAY_MS = 86_400_000;
const jsonLines = (text) => text.trim().split('\n').map(JSON.parse);

function* shellCalls({ lines }) {
  const commands = new Map();
  for (const { message, timestamp } of lines) {
    for (const block of Array.isArray(message?.content) ? message.content : []) {
      if (block.name === 'Bash') commands.set(block.id, { command: block.input.command ?? '', timestamp });
      const call = commands.get(block.tool_use_id);
      if (call) yield { ...call, output: String(block.content) };
    }
  }
}

/** Those that git announced, and those that a log shows with the subject of an earlier commit command. */
function commitsOf(session) {
  const commits = new Map();
  const attempts = [];
  for (const { command, output, timestamp } of shellCalls(session)) {
    const add = (hash, subject, time) =>
      commits.has(hash.slice(0, 7)) || commits.set(hash.slice(0, 7), { hash, subject, time, session: session.id });
    if (/\bcommit\b/.test(command)) {
      attempts.push({ command, timestamp });
      for (const [, hash, subject] of output.matchAll(/^\[\S+ (?:\S+ )?([\da-f]{7,})\] (.+)/gm))
        add(hash, subject, timestamp);
    }
    for (const [, hash, subject] of output.matchAll(/^([\da-f]{7,40}) (.{10,})/gm)) {
      const made = attempts.findLast(
        (attempt) => /git commit/.test(attempt.command) && attempt.command.includes(subject),
      );
      if (made) add(hash, subject, made.timestamp);
    }
  }
  return [...commits.values()];
}

function remake(box, { subject, time }) {
  const identity = ['-c', 'user.name=dev', '-c', 'user.email=dev@example.com'];
  const git = (...words) =>
    execFileSync('git', [...identity, ...words], { cwd: box.project, env: box.env, encoding: 'utf8' });
  git('commit', '--allow-empty', '--date', time, '-m', subject);
  return git('rev-parse', 'HEAD').trim();
}

async function score(box, label, commits, hashOf) {
  const times = [];
  let right = 0;
  for (const commit of commits) {
    const target = hashOf(commit);
    const { result, time } = await timed(() => box.invoke('sessions.why', { target }));
    const [first] = result.turns;
    if (first?.sessionId === commit.session && first.role === 'committed') right++;
    else console.log(`    missed ${commit.hash} (${result.matchedBy})`);
    times.push(time);
  }
  show(
    label,
    `${right} of ${commits.length}; target 95%, ${right >= 0.95 * commits.length ? 'holds' : 'MISSED'}; ${spread(times)}`,
  );
}

async function longestWeek(box, sessions) {
  const days = new Set(sessions.map(({ start }) => start.slice(0, 10)));
  const weeks = [];
  for (const since of days) {
    const until = new Date(Date.parse(since) + 7 * DAY_MS).toISOString();
    const recap = await box.invoke('sessions.recap', { since, until });
    weeks.push({ tasks: recap.sessions.length, length: recapText(recap).length });
  }
  const most = (field) => Math.max(...weeks.map((week) => week[field]));
  return `${most('length')} characters at most, for up to ${most('tasks')} tasks; target 6000`;
}

for (const path of globSync(join(options.shared, 'data/histories/*.jsonl.gz'))) {
  await inSandbox(async (box) => {
    const name = basename(path, '.jsonl.gz');
    const project = JSON.stringify(box.project).slice(1, -1);
    const sessions = jsonLines(gunzipSync(readFileSync(path)).toString().replaceAll('/home/dev/project', project));
    for (const { id, lines } of sessions) {
      const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
      box.write(join(box.home, '.claude/projects/project', `${id}.jsonl`), text);
    }
    await box.json(['observe', '--once']);
    const commits = sessions.flatMap(commitsOf);
    await score(box, `${name}: commits that lead to their session`, commits, ({ hash }) => hash);
    await score(box, `${name}: the same with a new hash`, commits, (commit) => remake(box, commit));
    show(`${name}: a week's recap`, await longestWeek(box, sessions));
  });
}
