import { chmodSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { askHost } from '../../core/agents/hosts/ask.ts';
import { sandbox } from '../support/sandbox.ts';

test.skipIf(process.platform === 'win32')('a host that prints without end is stopped at the limit', async () => {
  const box = sandbox();
  const program = box.write('bin/claude', '#!/bin/sh\nexec /usr/bin/yes\n');
  chmodSync(program, 0o755);
  const env = { ...box.env, PATH: dirname(program) };
  const asking = askHost(box.mio, 'claude-code', 'Find rules', env, new AbortController().signal);
  await expect(asking).rejects.toThrow('Claude Code printed more than 16 MB.');
});
