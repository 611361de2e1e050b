import { expect, test } from 'vitest';
import { sandbox } from '../../support/sandbox.ts';

test('hosts and projects are stored in their lasting form', async () => {
  const box = sandbox();
  await box.json(['settings', 'set', 'excludedHosts', 'claude', 'pi']);
  await box.json(['settings', 'set', 'silentProjects', '.']);
  await box.json(['settings', 'set', 'historyDays', '30']);
  const [{ id }] = (await box.json(['projects'])).projects;
  expect(await box.json(['settings'])).toMatchObject({
    excludedHosts: ['claude-code', 'pi'],
    silentProjects: [id],
    historyDays: 30,
  });
  expect((await box.json(['settings', 'reset', 'historyDays'])).historyDays).toBeNull();
});

test('a wrong name or value is refused with its cause', async () => {
  const box = sandbox();
  expect(await box.run(['settings', 'set', 'colour', 'red'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('theme'),
  });
  expect((await box.json(['settings', 'set', 'denyPatterns', '(oops'])).error.message).toContain('Unterminated group');
  expect((await box.json(['settings', 'set', 'excludedHosts', 'emacs'])).error.message).toContain(
    '"emacs" is not a host',
  );
});

test('limits on commands can be set by anyone, but lifted only by a person', async () => {
  const box = sandbox();
  await box.invoke('settings.update', { commands: 'ask', denyPatterns: ['^rm '] });
  for (const change of [{ commands: 'host' }, { denyPatterns: [] }]) {
    await expect(box.invoke('settings.update', change)).rejects.toMatchObject({ code: 'denied' });
    await expect(box.invoke('settings.update', change, { door: 'dashboard' })).rejects.toMatchObject({
      code: 'denied',
    });
  }
  expect((await box.invoke('settings.update', { commands: 'host' }, { terminal: true })).commands).toBe('host');
});

test('a deny pattern is spelled as every other pattern', async () => {
  expect((await sandbox().invoke('settings.update', { denyPatterns: ['(?i)^RM '] })).denyPatterns).toEqual([
    '(?i)^RM ',
  ]);
});

test('a blank deny pattern is refused', async () => {
  await expect(sandbox().invoke('settings.update', { denyPatterns: [' '] })).rejects.toThrow(/blank pattern/);
});
