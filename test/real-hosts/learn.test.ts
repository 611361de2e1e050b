import { globSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { HOSTS } from '../../core/agents/hosts/registry.ts';
import { said } from '../memory/rules/support.ts';
import { installed } from './rig/installed.ts';
import { HOST_BUILDS, SPECS } from './rig/rig.ts';

const QUOTE = 'why is the price a float?';
const PROMPT = 'Find what they should never have to say again';

/** Tools by which a model could read or change anything, in any host's spelling. */
const TOOL = /bash|shell|exec_command|apply_patch|read|write|edit|fetch|search|mio/i;

function finding({ text }) {
  const message = /\[(\w{8})\] why is the price/.exec(text)[1];
  return { text: JSON.stringify({ rules: [{ text: 'Keep money in cents.', quotes: [{ message, quote: QUOTE }] }] }) };
}

function filesHolding(box, words) {
  const paths = globSync('.{claude,codex,gemini,pi,local,qwen}/**', { cwd: box.home }).map((path) =>
    join(box.home, path),
  );
  return paths.filter(
    (path) => statSync(path, { throwIfNoEntry: false })?.isFile() && readFileSync(path).includes(words),
  );
}

test.each(HOST_BUILDS.filter((build) => HOSTS[SPECS[build].host].loadBareRun))(
  '%s finds a rule, with no tools, hooks or saved session',
  async (build) => {
    const { box, model, host, env } = await installed(build, undefined, {
      isAgentRequest: (body) => JSON.stringify(body).includes(PROMPT),
    });
    await said(box, QUOTE, 'Always sign tags');
    const learn = (...more) => box.json(['learn', '--with', host, ...more], { env });
    expect((await learn()).error.message).toMatch(/Nothing was sent.*3 messages.*tokens/);
    expect(model.requests).toEqual([]);

    model.script({ text: 'I found {one: rule}' }, finding);
    expect(await learn('--yes')).toMatchObject({ added: [{ content: 'Keep money in cents.' }] });
    expect(model.requests).toHaveLength(2);
    const tools = model.requests
      .flatMap(({ body }) => body.tools ?? [])
      .flatMap((tool) => tool.functionDeclarations ?? tool);
    expect(
      tools.map((tool) => tool.name ?? tool.function?.name ?? tool.type).filter((name) => TOOL.test(name)),
    ).toEqual([]);
    expect(box.mio.store.all('SELECT host FROM agent_sessions')).toEqual([]);
    expect(filesHolding(box, PROMPT)).toEqual([]);
  },
);

test('a failing host, and one that keeps answering in prose, leave the batch unread', async () => {
  const { box, model, host, env } = await installed('pi', undefined, { isAgentRequest: () => true });
  await said(box, QUOTE);
  const learn = async () => (await box.json(['learn', '--with', host, '--yes'], { env })).error.message;
  model.script({ error: 'Your credit is used up' }, { text: 'Sorry.' }, { text: '{"rules": "none"}' });
  expect(await learn()).toContain('Your credit is used up');
  expect(await learn()).toMatch(/twice gave an answer.*rules/);
  expect((await box.invoke('learn.backlog')).batches).toBe(1);
});

test.each(['claude-code', 'codex', 'pi'])('a rule reaches %s with the command that it is about', async (build) => {
  const { box, model, prompt } = await installed(build);
  model.script(async () => {
    await box.invoke('memory.record', { kind: 'rule', content: 'Run `git status` only with --short.' });
    return { shell: 'git status' };
  });
  await prompt('Have a look around');
  expect(model.heard()).toMatch(/<mio-context>[^<]*only with --short/);
});
