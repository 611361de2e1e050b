import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { addTurn } from '../../memory/recall/history.ts';
import { findProgram, requires } from '../../support/requires.ts';
import { sandbox } from '../../support/sandbox.ts';
import { everythingIn, filesIn, gitAt, linked, machine } from './machines.ts';

const SSHD = '/usr/sbin/sshd';
const PASSPHRASE = 'correct horse battery';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await new Promise((closed) => server.close(closed));
  return port;
}

/** A server with keys of its own, which reads nothing of the account that it runs as. */
async function startServer() {
  const box = sandbox();
  const at = (name) => join(box.home, name);
  for (const key of ['host', 'user']) execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', at(key)]);
  const port = await freePort();
  const config = [
    `ListenAddress 127.0.0.1:${port}`,
    `HostKey ${at('host')}`,
    `AuthorizedKeysFile ${at('user.pub')}`,
    `SetEnv HOME=${box.home}`,
    ...['StrictModes no', 'PidFile none', 'PermitUserRC no', 'PasswordAuthentication no', 'UsePAM no'],
  ];
  // As root it needs this folder, which only its service would make.
  if (process.getuid() === 0) mkdirSync('/run/sshd', { recursive: true });
  const server = spawn(SSHD, ['-D', '-e', '-f', box.write('sshd_config', config.join('\n'))], { env: box.env });
  box.onDispose(() => server.kill());
  const [said] = await once(server.stderr, 'data');
  expect(String(said)).toContain('listening');
  const known = box.write('known_hosts', `[127.0.0.1]:${port} ${readFileSync(at('host.pub'))}`);
  gitAt(at('mio.git'), ['init', '--bare']);
  return {
    folder: at('mio.git'),
    address: `ssh://${userInfo().username}@127.0.0.1:${port}${at('mio.git')}`,
    ssh: `ssh -F none -i ${at('user')} -o IdentitiesOnly=yes -o UserKnownHostsFile=${known}`,
    async stop() {
      server.kill();
      await once(server, 'exit');
    },
  };
}

describe.runIf(
  process.platform === 'linux' &&
    requires('Sync over SSH', { 'openssh-server': existsSync(SSHD) && findProgram('ssh') }),
)('over SSH', () => {
  test('two machines share an encrypted memory', { timeout: 240_000 }, async () => {
    const server = await startServer();
    const [laptop, desktop] = [machine(), machine()];
    for (const box of [laptop, desktop]) box.git(box.home, 'config', '--global', 'core.sshCommand', server.ssh);
    const init = (box, input) =>
      box.json(['sync', 'init', server.address, ...(input ? ['--passphrase'] : [])], { input });
    const id = await laptop.record('The walrus merger is in May');
    addTurn(laptop, { prompt: 'Draft the letter' });

    expect((await init(laptop)).error.message).toContain('--no-passphrase');
    expect(await init(laptop, `${PASSPHRASE}\r\n`)).toMatchObject({ sent: 2, link: { encrypted: true } });
    expect(everythingIn(server.folder)).not.toMatch(/walrus|letter|shop|AGE-SECRET/);
    const remote = server.address;
    await expect(desktop.invoke('sync.init', { remote, passphrase: null })).rejects.toThrow('needs its passphrase');
    await expect(desktop.invoke('sync.init', { remote, passphrase: 'another one' })).rejects.toThrow('does not open');
    expect((await desktop.invoke('sync.status')).link).toBeNull();
    expect(await init(desktop, PASSPHRASE)).toMatchObject({ received: 2 });

    await desktop.invoke('data.forget', { ids: [id] });
    await desktop.sync();
    expect(filesIn(server.folder).join()).not.toContain('notes');
    expect(`${gitAt(server.folder, ['rev-list', '--count', '--all'])}`).toBe('1\n');
    expect(await laptop.json(['sync'])).toMatchObject({ forgotten: 1 });

    await server.stop();
    await expect(laptop.sync()).rejects.toThrow(/cannot be reached.*refused/s);
  });
});

test.runIf(process.platform !== 'win32')(
  'a process that is killed as its push arrives sends nothing twice',
  async () => {
    const { remote, machines } = await linked('laptop', 'server');
    const [laptop, server] = machines;
    await laptop.record('Sent once');
    const [hook, pidFile] = [join(remote, 'hooks/post-receive'), join(laptop.home, 'pid')];
    mkdirSync(join(remote, 'hooks'));
    writeFileSync(hook, `#!/bin/sh\nkill -9 $(cat '${pidFile}')\n`, { mode: 0o700 });
    const child = laptop.start(['sync']);
    writeFileSync(pidFile, `${child.pid}`);
    expect((await once(child, 'exit'))[1]).toBe('SIGKILL');
    rmSync(hook);
    expect(await laptop.sync()).toMatchObject({ sent: 0, link: { pending: 0 } });
    expect(await server.sync()).toMatchObject({ received: 1 });
  },
);
