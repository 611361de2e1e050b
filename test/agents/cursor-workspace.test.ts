import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { findWorkspace } from '../../core/agents/hosts/cursor/transcripts-workspace.ts';
import { sandbox } from '../support/sandbox.ts';

test.runIf(process.platform !== 'win32').each([
  ['code/项目/api', 'code-api'],
  ['code/café-app', 'code-caf-app'],
])("%s is found by Cursor's name for it, %s", (path, name) => {
  const { home } = sandbox();
  mkdirSync(join(home, path), { recursive: true });
  expect(findWorkspace(name, home)).toBe(join(home, path));
});
