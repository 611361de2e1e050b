// On Windows a child stays in its parent's job object, detached or not, and a host that closes the job of its MCP
// server or shell would end the runtime and every job with it. A process that WMI starts belongs to no such job.

/** Says "started" once the process exists, then passes on its exit code. 1032 is a detached process with Unicode variables. */
export const THROUGH_WMI = `$ErrorActionPreference = 'Stop'
  $run = $env:MIO_RUN | ConvertFrom-Json
  $settings = @{ ShowWindow = [uint16]0; CreateFlags = [uint32]1032; EnvironmentVariables = [string[]]$run.variables }
  $startup = New-CimInstance -ClassName Win32_ProcessStartup -ClientOnly -Property $settings
  $wanted = @{ CommandLine = $run.line; CurrentDirectory = $run.folder; ProcessStartupInformation = $startup }
  $made = Invoke-CimMethod -ClassName Win32_Process -MethodName Create -Arguments $wanted
  $process = Get-Process -Id $made.ProcessId
  $null = $process.Handle
  [Console]::Out.Write('started')
  $process.WaitForExit()
  exit $process.ExitCode`.replaceAll('\n', ';');

/**
 * Takes PowerShell's path, or "-" to do without, then its script and the runtime's command, whose words are paths.
 * Whatever goes wrong through WMI is tried again the plain way. Code 3 is another runtime's being there first.
 */
export const NODE_RELAY = `const [powershell, script, program, ...words] = process.argv.slice(1);
  const { spawn, spawnSync } = require('node:child_process');
  if (powershell !== '-') {
    const line = [program, ...words].map((word) => '"' + word + '"').join(' ');
    const variables = Object.entries(process.env).map((pair) => pair.join('='));
    const env = { ...process.env, MIO_RUN: JSON.stringify({ line, variables, folder: process.cwd() }) };
    const options = { env, windowsHide: true, stdio: ['ignore', 'pipe', 'ignore'] };
    const { stdout, status } = spawnSync(powershell, ['-NoProfile', '-NonInteractive', '-Command', script], options);
    if (String(stdout).includes('started') && (status === 0 || status === 3)) process.exit(status);
  }
  spawn(program, words, { detached: true, stdio: 'ignore', windowsHide: true })
    .on('exit', (code) => process.exit(code ?? 1));`.replaceAll('\n', '');
