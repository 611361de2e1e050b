import { createInterface } from 'node:readline';
import spawn from 'cross-spawn';
import type { Launch } from '../../agents/adapter/launcher.ts';
import { valueAt } from '../../base/config-files/syntax.ts';
import { redactMessage } from '../../base/redaction/message.ts';
import { endTree } from '../../base/system/end-tree.ts';
import type { Machine } from '../../base/system/machine.ts';
import { clipMessage, inOneLine } from '../../base/system/text.ts';
import { VERSION } from '../../base/system/version.ts';
import { reasonOf } from '../../contract/errors.ts';
import { type Message, say, sentences, verbatim } from '../../contract/message.ts';
import { DOCTOR_CLIENT } from './sightings.ts';

const TIMEOUT_MS = 20_000;
const MAX_OUTPUT_BYTES = 4 << 20;

/** As little as Codex and Hermes pass on, so that what works here works for them. */
const PASSED_ON = /^(HOME|USER|LANG|PATH|USERPROFILE|APPDATA|LOCALAPPDATA|SYSTEMROOT|COMSPEC|PATHEXT|TEMP)$/i;

type Handshake = { version: string; tools: number } | { problem: Message };

/** Starts an MCP server as a host would, and asks for its tools. */
export function shakeHands(machine: Machine, { command, args, env }: Launch): Promise<Handshake> {
  const inherited = Object.fromEntries(Object.entries(machine.env).filter(([name]) => PASSED_ON.test(name)));
  const child = spawn(command, args, { cwd: machine.home, env: { ...inherited, ...env }, windowsHide: true });
  const { promise, resolve } = Promise.withResolvers<Handshake>();
  const fail = (problem: Message) => resolve({ problem: clipMessage(inOneLine(redactMessage(problem)), 400) });
  const timer = setTimeout(
    fail,
    TIMEOUT_MS,
    say('It did not answer within {seconds} seconds.', { seconds: TIMEOUT_MS / 1000 }),
  );
  const send = (message: object) => child.stdin?.write(`${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  let complaint = '';
  let version = '';
  let bytes = 0;

  function hear(line: string): void {
    const message: unknown = JSON.parse(line);
    const field = (...path: string[]) => valueAt(message, path);
    const tools = field('result', 'tools');
    if (field('error')) fail(say('It answered with an error: {field}', { field: String(field('error', 'message')) }));
    else if (field('id') === 2) resolve({ version, tools: Array.isArray(tools) ? tools.length : 0 });
    else if (field('id') === 1) {
      if (field('result', 'serverInfo', 'name') !== 'mio') fail(say('Another server than Mio answered.'));
      version = `${field('result', 'serverInfo', 'version')}`;
      send({ method: 'notifications/initialized' });
      send({ id: 2, method: 'tools/list' });
    }
  }

  child.on('error', (error) => fail(say('It could not be started ({reason}).', { reason: reasonOf(error) })));
  child.on('close', (code, signal) =>
    fail(
      sentences(
        say('It ended with {ending}.', { ending: signal ?? say('code {code}', { code }) }),
        complaint.trim() !== '' && verbatim(complaint),
      ),
    ),
  );
  child.stdin?.on('error', () => {});
  child.stderr?.on('data', (chunk: Buffer) => {
    complaint = (complaint + chunk).slice(-300);
  });
  if (child.stdout) {
    child.stdout.on('data', (chunk: Buffer) => {
      bytes += chunk.length;
      if (bytes > MAX_OUTPUT_BYTES) fail(say('It printed megabytes without answering.'));
    });
    createInterface({ input: child.stdout }).on('line', (line) => {
      try {
        hear(line);
      } catch {
        fail(say('It printed something that is not MCP: {line}', { line: line.slice(0, 200) }));
      }
    });
  }
  const clientInfo = { name: DOCTOR_CLIENT, version: VERSION };
  send({ id: 1, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } });
  return promise.finally(async () => {
    clearTimeout(timer);
    // First, or a server that ends with its input would leave its children without a parent to find them by.
    await endTree(child);
    for (const stream of child.stdio) stream?.destroy();
  });
}
