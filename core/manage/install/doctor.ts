import { launcherPath } from '../../agents/adapter/launcher.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { locate } from '../../base/projects/locate.ts';
import { readSettings } from '../../base/settings/settings.ts';
import { reachRuntime } from '../../base/socket/control.ts';
import { FrozenRuntime } from '../../base/socket/frozen.ts';
import { explainStoreError } from '../../base/store/failures.ts';
import type { Mio } from '../../base/store/mio.ts';
import { databasePath, openStore } from '../../base/store/open.ts';
import { VERSION } from '../../base/system/version.ts';
import { toFailure } from '../../contract/errors.ts';
import { HANDED_IN, HOST_NAMES } from '../../contract/host-names.ts';
import type { Diagnosis, Finding, HostStatus } from '../../contract/hosts.ts';
import { type Message, say, type Unworded, verbatim } from '../../contract/message.ts';
import type { ParsedInput } from '../../contract/operations.ts';
import { awaitsChoice } from '../../contract/settings.ts';
import { notesWithSecrets } from '../../memory/notes/secrets.ts';
import { hostWarnings } from '../../memory/observer/warnings.ts';
import { MAX_INSTRUCTION_KB, oversizedInstructions } from '../../memory/rules/instruction-files.ts';
import { commandStatus } from './command-link.ts';
import { fault, fine, hostFindings, type Verdict } from './findings.ts';
import { inspectHost } from './inspect.ts';
import { rewire } from './manage.ts';
import { hostStatus, launcherFault } from './status.ts';

const general = (id: string, title: Message, verdict: Verdict): Unworded<Finding> => ({
  id,
  host: null,
  title,
  ...verdict,
});

/** On a new connection: FTS5 checks by what an older one remembers, and takes another process's merge for damage. */
function quickCheck({ machine }: Mio): unknown {
  const store = openStore(machine);
  try {
    return store.db.pragma('quick_check(1)', { simple: true });
  } finally {
    store.close();
  }
}

function storeVerdict(mio: Mio): Verdict {
  const restore = say('Run "mio restore" to go back to the last backup. The damaged file is kept.');
  try {
    const result = quickCheck(mio);
    const path = databasePath(mio.machine);
    return result === 'ok'
      ? fine(say('{path} is intact.', { path }))
      : fault('error', say('{path} is damaged: {result}', { path, result: String(result) }), restore);
  } catch (error) {
    const { code, said } = toFailure(explainStoreError(error, mio.machine));
    return fault(
      'error',
      said,
      code === 'store_corrupt' ? restore : say('Remove that cause, then run "mio doctor" again.'),
    );
  }
}

function launcherVerdict(mio: Mio): Verdict {
  const problem = launcherFault(mio);
  return problem
    ? fault('error', problem, say('Run "mio doctor --repair".'), 'repair')
    : fine(say('Hosts run {path}.', { path: launcherPath(mio.machine) }));
}

async function observerVerdict({ machine, store }: Mio): Promise<Verdict> {
  const connection = await reachRuntime(machine);
  if (connection instanceof FrozenRuntime) {
    return fault('error', connection.said, say('Run "mio runtime stop", then "mio runtime start".'));
  }
  connection?.close();
  const settings = readSettings(store);
  const { observing, paused } = settings;
  if (paused) return fault('warning', say('Mio is paused: it captures and injects nothing.'), say('Run "mio resume".'));
  if (awaitsChoice(settings)) {
    const fix = say('Run "mio observe --start" to read every host, or "mio install HOST" for one.');
    return fault(
      'warning',
      say('Mio waits for your choice of what to read, and reads nothing.'),
      fix,
      'start-observer',
    );
  }
  if (!connection || !observing) {
    return fault('warning', say('New turns are not being read.'), say('Run "mio observe --start".'), 'start-observer');
  }
  const { pid, build } = connection;
  if (build.version === VERSION) return fine(say('Running (pid {pid}).', { pid }));
  const detail = say('The runtime is Mio {version}, and this is {current}.', {
    version: build.version,
    current: VERSION,
  });
  return fault('warning', detail, say('Run "mio runtime start" with the newer copy, and remove the older.'));
}

function pathVerdict({ mio, caller }: Call): Verdict {
  const { onPath, message } = commandStatus(mio.machine, caller.env);
  // Hosts do not need it.
  return {
    ...fine(message),
    fix: onPath ? null : say('To use it in a terminal, run "mio path --add".'),
  };
}

async function modelVerdict({ invoke }: Call): Promise<Verdict> {
  const { state, detail, embedded, records } = await invoke('model.status', {}, 'unworded');
  const install = say('Run "mio model install".');
  if (state === 'damaged') return fault('warning', detail, install);
  if (state === 'installed')
    return fine(say('{detail} It has read {embedded} of {records|# record|# records}.', { detail, embedded, records }));
  // To go without is the user's choice.
  return { ...fine(detail), fix: state === 'missing' ? install : null };
}

function secretFindings({ store }: Mio): Unworded<Finding>[] {
  const { length } = notesWithSecrets(store);
  if (length === 0) return [];
  const detail = say('A secret seems to be in {length|# older note|# older notes}, which agents can read.', { length });
  return [
    general(
      'secrets',
      say('Notes'),
      fault('warning', detail, say('Decide on the Memory page, or run "mio note secrets".')),
    ),
  ];
}

function handedInFindings({ store }: Mio): Unworded<Finding>[] {
  return hostWarnings(store, HANDED_IN).map(({ path, message }) =>
    general(
      'handed-in',
      say('Other agents'),
      fault('warning', say('{name}: {detail}', { name: path, detail: message }), say('Correct or delete those lines.')),
    ),
  );
}

function instructionFindings(root: string | undefined): Unworded<Finding>[] {
  return (root ? oversizedInstructions(root) : []).map((path) => {
    const detail = say(
      '{path} has over {limit} KB and is not read, so agents may be told rules that it gives already.',
      {
        path,
        limit: MAX_INSTRUCTION_KB,
      },
    );
    return general('instructions', say('Rules'), fault('warning', detail, say('Shorten that file.')));
  });
}

async function leftoverFindings({ invoke }: Call): Promise<Unworded<Finding>[]> {
  return (await invoke('legacy.leftovers', {}, 'unworded')).leftovers.map(({ kind, message, fixable }) =>
    general(
      kind,
      verbatim('mio-agent-runtime'),
      fixable
        ? fault('warning', message, say('Run "mio doctor --clean-up".'), 'clean-up')
        : fault('warning', message, say('Correct those lines, then run "mio import".')),
    ),
  );
}

async function mend(call: Call, { repair, cleanUp }: ParsedInput<'hosts.doctor'>) {
  const { mio } = call;
  const fixed: Message[] = [];
  const failures: Unworded<Finding>[] = [];
  const failed = (message: Message) =>
    failures.push(general('fix', say('Repair'), fault('error', message, say('Remove that cause and try again.'))));
  if (repair) {
    const launcherWasBroken = launcherFault(mio);
    const result = await rewire(call, true);
    if (launcherWasBroken) fixed.push(say('The launcher is written anew.'));
    fixed.push(...result.hosts.filter(({ changed }) => changed).map(({ message }) => message));
    for (const { message } of result.failures) failed(message);
  }
  if (cleanUp) {
    const result = await call.invoke('legacy.cleanUp', {}, 'unworded');
    fixed.push(...result.fixed);
    for (const message of result.failures) failed(message);
  }
  return { fixed, failures };
}

export async function diagnose(call: Call, input: ParsedInput<'hosts.doctor'>): Promise<Unworded<Diagnosis>> {
  const { mio, caller } = call;
  const about = { version: VERSION, home: mio.machine.mioHome };
  const store = general('store', say('Database'), storeVerdict(mio));
  // Every other check reads the store.
  if (store.level === 'error') {
    return { ...about, ok: false, hosts: [], observer: { running: false, pid: null }, findings: [store], fixed: [] };
  }
  const { fixed, failures } = await mend(call, input);
  const project = caller.cwd ? locate(caller.cwd, mio.machine.home).root : undefined;
  const hosts: Unworded<HostStatus>[] = [];
  const ofHosts: Unworded<Finding>[] = [];
  for (const [done, host] of HOST_NAMES.entries()) {
    call.progress({ message: `Checking ${host}`, done, total: HOST_NAMES.length });
    const inspection = await inspectHost(mio, host, caller.env, project);
    const status = hostStatus(mio, host, caller.env, inspection);
    hosts.push(status);
    ofHosts.push(...(await hostFindings(mio, status, inspection)));
  }
  const findings = [
    store,
    ...(hosts.some(({ installed }) => installed) ? [general('launcher', say('Launcher'), launcherVerdict(mio))] : []),
    general('observer', say('Observer'), await observerVerdict(mio)),
    general('model', say('Model'), await modelVerdict(call)),
    general('path', say('Command'), pathVerdict(call)),
    ...ofHosts,
    ...secretFindings(mio),
    ...handedInFindings(mio),
    ...instructionFindings(project),
    ...(await leftoverFindings(call)),
    ...failures,
  ];
  const { running, pid } = await call.invoke('observer.status', {});
  return {
    ...about,
    ok: findings.every(({ level }) => level !== 'error'),
    hosts,
    observer: { running, pid },
    findings,
    fixed,
  };
}
