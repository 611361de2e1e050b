import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { findProgram } from '../../../core/base/system/programs.ts';
import { sharedDaemon } from '../../../core/supervision/processes/daemons.ts';
import { membersOf, sparedBy } from '../../../core/supervision/processes/tree.ts';
import { jobsInProcess } from './in-process.ts';

const GRADLE = '-Xmx512m -cp /g/lib/gradle-launcher.jar org.gradle.launcher.daemon.bootstrap.GradleDaemon 8.5';

test.each([
  ['tmux new-session -d -s /a/b', 'tmux'],
  ['/usr/bin/ssh-agent -s', 'ssh-agent'],
  ['gpg-agent --homedir /home/a/.gnupg --daemon', 'gpg-agent'],
  ['ssh: /home/a/.ssh/cm [mux]', 'ssh master'],
  [`/Applications/Android Studio.app/Contents/jbr/bin/java ${GRADLE}`, 'Gradle'],
  [`"C:\\Program Files\\Java\\bin\\java.exe" ${GRADLE}`, 'Gradle'],
  ['adb -L tcp:5037 fork-server server --reply-fd 4', 'adb'],
  ['adb logcat', undefined],
  ['/usr/bin/java -jar gradle/wrapper/gradle-wrapper.jar build', undefined],
  ['/bin/sh -c /usr/bin/tmux', undefined],
  ['/usr/bin/node /srv/tmux', undefined],
  ['/usr/bin/node tools/ssh-agent', undefined],
  ['tmux-sessionizer', undefined],
])('%s is %s', (command, name) => expect(sharedDaemon(command)).toBe(name));

test('a daemon that went off on its own is spared with all that runs in it, and one in the foreground is not', () => {
  const process = (pid, parent, session, daemon = undefined) => ({
    pid,
    parent,
    group: session,
    session,
    identity: 'x',
    tag: 'job',
    daemon,
  });
  const tree = { tag: 'job', pid: 10, identity: 'x' };
  const own = [process(10, 1, 10), process(11, 10, 10, 'ssh-agent'), process(12, 1, 12)];
  const all = [...own, process(20, 1, 20, 'tmux'), process(21, 20, 21), process(22, 1, 21)];
  expect([membersOf(tree, all), sparedBy(tree, all)]).toEqual([own, ['tmux']]);
});

test.runIf(findProgram('tmux', process.env))(
  "stopping a job spares the user's tmux sessions, and says so",
  async () => {
    const box = jobsInProcess();
    const tmux = (...words) => spawnSync('tmux', ['-S', 'socket', ...words], { cwd: box.project, env: box.env });
    box.onDispose(() => tmux('kill-server'));
    const { id } = await box.invoke('jobs.start', {
      command: 'tmux -S socket new -d "sleep 60" && echo up && sleep 60',
    });
    const log = async () => (await box.invoke('jobs.logs', { id })).lines.map(({ text }) => text).join('\n');
    await expect.poll(log).toContain('up');
    expect(await box.invoke('jobs.stop', { id })).toMatchObject({ status: 'stopped', leftovers: 0, spared: ['tmux'] });
    expect([tmux('list-sessions').status, await log()]).toEqual([0, expect.stringContaining('Left running')]);
  },
);
