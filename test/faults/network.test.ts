import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { canRunDesktop } from '../support/desktop.ts';
import { sandbox } from '../support/sandbox.ts';
import { canMakeNamespaces, executeInNamespace } from './namespace.ts';

const LOOPBACK = /"(127\.0\.0\.1|::1)"/;
const NAME_LOOKUP = /htons\(53\)|systemd\/resolve/;

test.runIf(canMakeNamespaces('The network', 'strace') && canRunDesktop('The network'))(
  'no process, the app included, tries an outside address or looks up a name',
  async () => {
    const trace = join(sandbox().home, 'trace');
    const calls = 'trace=bind,connect,sendto,sendmsg,sendmmsg';
    const strace = ['strace', '-fqq', '--seccomp-bpf', '-s0', '-e', calls, '-o', trace];
    await executeInNamespace([...strace, process.execPath, join(import.meta.dirname, 'every-process.ts')]);
    const lines = readFileSync(trace, 'utf8').split('\n');
    const addressed = lines.filter((line) => /sa_family=AF_INET/.test(line));
    // The dashboard's own traffic shows that the trace sees connections.
    expect(addressed.filter((line) => line.includes('connect('))).not.toEqual([]);
    expect(addressed.filter((line) => !LOOPBACK.test(line))).toEqual([]);
    expect(lines.filter((line) => NAME_LOOKUP.test(line))).toEqual([]);
  },
  300_000,
);
