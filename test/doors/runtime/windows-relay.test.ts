import { spawnSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { NODE_RELAY, THROUGH_WMI } from '../../../core/base/socket/windows-relay.ts';
import { findProgram } from '../../../core/base/system/programs.ts';
import { sandbox } from '../../support/sandbox.ts';

const pwsh = process.platform !== 'win32' && findProgram('pwsh', process.env);

/** WMI itself exists only on Windows. This one marks what it starts. */
const STAND_IN = `function New-CimInstance { param($ClassName, [switch]$ClientOnly, $Property) $Property };
  function Invoke-CimMethod { param($ClassName, $MethodName, $Arguments)
    $global:child = [Diagnostics.Process]::Start('/usr/bin/env', 'BY=wmi ' + $Arguments.CommandLine); @{ ProcessId = $child.Id } };
  function Get-Process { $global:child };`;

test.runIf(pwsh).each([
  ['wmi', STAND_IN],
  ['spawn', ''],
])('the runtime is started once, by %s', (way, prelude) => {
  const box = sandbox();
  const runtime = box.write(
    'my runtime.cjs',
    "require('fs').appendFileSync('ran', process.env.BY ?? 'spawn'); process.exit(3)",
  );
  const words = ['-e', NODE_RELAY, '--', pwsh, prelude + THROUGH_WMI, process.execPath, runtime];
  const env = { ...box.env, POWERSHELL_TELEMETRY_OPTOUT: '1', POWERSHELL_UPDATECHECK: 'Off' };
  expect(spawnSync(process.execPath, words, { cwd: box.home, env }).status).toBe(3);
  expect(readFileSync(join(box.home, 'ran'), 'utf8')).toBe(way);
});
