import { once } from 'node:events';
import { chmodSync, existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runtimeState } from '../../../core/base/socket/control.ts';
import { disableService, enableService } from '../../../core/manage/service/service.ts';
import { isPosix, jobBox } from '../../supervision/jobs/support.ts';
import { sandbox } from '../../support/sandbox.ts';

/** A machine whose only programs are service managers that note what they are told. */
function machineOn(platform, ending = '') {
  const box = sandbox({ env: { MIO_HOME: '~/100% $a & b' } });
  for (const name of ['systemctl', 'launchctl']) {
    chmodSync(box.write(`bin/${name}`, `#!/bin/sh\necho "$*" >> "$HOME/calls"\n${ending}`), 0o755);
  }
  const machine = { ...box.machine, platform, env: { ...box.env, PATH: join(box.home, 'bin') } };
  return { box, machine, home: box.home, calls: () => readFileSync(join(box.home, 'calls'), 'utf8') };
}

describe.runIf(isPosix)("the runtime's service", () => {
  test('is a systemd user unit that keeps the home and spares jobs', async () => {
    const { machine, home, calls } = machineOn('linux');
    const file = await enableService(machine);
    const unit = readFileSync(file, 'utf8');
    expect(unit).toContain(`ExecStart="/bin/sh" "${home}/100%% $$a & b/bin/mio" "runtime" "keep"\n`);
    expect(unit).toContain(`Environment="MIO_HOME=${home}/100%% $a & b" "PATH=`);
    expect(unit).toContain('KillMode=process');
    expect([await disableService(machine), await disableService(machine), existsSync(file)]).toEqual([
      file,
      null,
      false,
    ]);
    expect(calls()).toMatch(
      /^--user daemon-reload\n--user enable --now (mio-runtime_\w+\.service)\n--user disable --now \1\n$/,
    );
  });

  test.runIf(process.platform === 'linux')('goes when Mio is removed', async () => {
    const { machine, box, calls } = machineOn('linux');
    const file = await enableService(machine);
    const uninstall = (dryRun) => box.invoke('hosts.uninstallAll', { dryRun }, { env: machine.env });
    expect([(await uninstall(true)).message, existsSync(file)]).toEqual([expect.stringContaining(file), true]);
    await uninstall(false);
    expect([existsSync(file), calls()]).toEqual([false, expect.stringContaining('disable --now')]);
  });

  test('is a LaunchAgent on macOS', async () => {
    const { machine, home, calls } = machineOn('darwin');
    const file = await enableService(machine);
    expect(readFileSync(file, 'utf8')).toContain(`<key>MIO_HOME</key><string>${home}/100% $a &amp; b</string>`);
    expect(calls()).toBe(`bootstrap gui/${process.getuid()} ${file}\n`);
  });

  test('leaves nothing when the manager refuses', async () => {
    const { machine, home } = machineOn('linux', 'echo Failed to connect to bus >&2; exit 1');
    await expect(enableService(machine)).rejects.toThrow('Failed to connect to bus');
    expect(readdirSync(join(home, '.config/systemd/user'))).toEqual([]);
  });

  test('starts the marked stacks, and the runtime again when it dies', async () => {
    const box = jobBox();
    box.write('shop-api/Procfile', 'worker: sleep 300');
    await box.invoke('stacks.setAtLogin', { atLogin: true }, { terminal: true });
    const keeper = box.start(['runtime', 'keep']);
    await expect.poll(async () => (await box.invoke('stacks.list')).stacks[0].jobs[0]?.pid).toBeTruthy();
    const killed = await box.killRuntime();
    await expect.poll(async () => (await runtimeState(box.machine)).pid ?? killed).not.toBe(killed);
    keeper.kill('SIGTERM');
    expect(await once(keeper, 'exit')).toEqual([0, null]);
    expect((await box.invoke('stacks.list')).stacks).toMatchObject([{ status: 'running' }]);
  });
});
