// From a stack's files to exactly what is to run. They are read once, so a later edit cannot change what was approved.
import { dirname, resolve } from 'node:path';
import type { z } from 'zod';
import { checkPattern } from '../../base/matching/pattern.ts';
import type { Call } from '../../base/operations/handlers.ts';
import { validate } from '../../base/operations/validate.ts';
import { type Env, expandTilde } from '../../base/system/machine.ts';
import { statOf } from '../../base/system/stat.ts';
import { MioError, reasonOf } from '../../contract/errors.ts';
import { inField } from '../../contract/field-problems.ts';
import { healthSchema, portField, readySchema } from '../../contract/health.ts';
import { say } from '../../contract/message.ts';
import type { StackProcess } from '../../contract/stacks.ts';
import type { Declared, Definition } from './files/definition.ts';
import { readDefinition, readEnvFile } from './files/read.ts';
import type { Ports } from './ports.ts';
import { expand, expandInOrder, portVariable } from './variables.ts';

export interface Plan {
  id: string;
  file: string;
  /** Every process of the file. */
  names: string[];
  /** Those that Mio chose. */
  ports: Ports;
  /** Those that are wanted. */
  processes: StackProcess[];
}

/** The named processes with all that they come after; without names, all but the manual ones. */
function wanted({ file, processes }: Definition, names: string[]): Declared[] {
  const byName = new Map(processes.map((process) => [process.name, process]));
  const chosen = new Set(names.length > 0 ? names : processes.filter(({ manual }) => !manual).map(({ name }) => name));
  for (const name of chosen) {
    const process = byName.get(name);
    if (!process)
      throw new MioError(
        'not_found',
        say('{file} has no process "{name}". It has: {names|, }.', { file, name, names: [...byName.keys()] }),
      );
    for (const earlier of process.after) chosen.add(earlier);
  }
  return processes.filter(({ name }) => chosen.has(name));
}

/** In a Procfile a PORT that the user has set goes to `web`, or else to the first process. */
function withGivenPort({ processes, isProcfile }: Definition, given: string | undefined): Declared[] {
  if (!isProcfile || !/^[1-9]\d*$/.test(given ?? '')) return processes;
  const server = processes.find(({ name }) => name === 'web') ?? processes[0];
  return processes.map((process) => (process === server ? { ...process, port: Number(given) } : process));
}

/** Made once for all processes, since making one takes longer than using it. */
const makeSchemas = () => ({ port: portField(), ready: readySchema(), health: healthSchema() });

interface Surroundings {
  schemas: ReturnType<typeof makeSchemas>;
  definition: Definition;
  home: string;
  callersEnv: Env;
  /** What every process gets: `.env`, and the others' ports. */
  shared: Record<string, string>;
}

/** Fills in a check's port and URL. There a bare `$PORT` counts too, and a URL may be only a path. */
function withTarget<Check extends { port?: string | undefined; url?: string | undefined }>(check: Check, env: Env) {
  const fill = (text: string) =>
    expand(
      text.replace(/\$(\w+)/g, (_, name) => `\${${name}}`),
      env,
      (name) => {
        throw new MioError('config_invalid', say('refers to {name}, which is not set', { name }));
      },
    );
  const { port, url } = check;
  return {
    ...check,
    port: port === undefined ? undefined : Number(fill(port === 'auto' ? '$PORT' : port)),
    url: url === undefined ? undefined : fill(url.startsWith('/') ? `http://localhost:$PORT${url}` : url),
  };
}

function fillIn(process: Declared, port: number | undefined, around: Surroundings): StackProcess {
  const { name, command, after, match, restart, tty, ready, health } = process;
  const { file, isProcfile, refusal } = around.definition;
  function checked<Value>(key: string, work: () => Value): Value {
    try {
      return work();
    } catch (error) {
      throw refusal([name, key], inField(`${name}.${key}`, reasonOf(error)));
    }
  }
  const parsed = <Schema extends z.ZodType>(key: string, schema: Schema, value: () => unknown) =>
    checked(key, () => validate(schema, value()));

  if (port !== undefined) parsed('port', around.schemas.port, () => port);
  if (port !== undefined && 'PORT' in process.env)
    throw refusal([name, 'env', 'PORT'], say('{name} has "port", which sets PORT.', { name }));
  const given = { ...around.shared, ...(port !== undefined && { PORT: `${port}` }) };
  const own = expandInOrder(process.env, { ...around.callersEnv, ...given }, (variable, unset) => {
    throw refusal(
      [name, 'env', variable],
      say('{unset} is not set. Set it, or write {example}.', { unset, example: `\${${unset}:-fallback}` }),
    );
  });
  const variables = { ...given, ...own };
  const env = { ...around.callersEnv, ...variables };
  const cwd = resolve(dirname(file), expandTilde(process.cwd, around.home));
  // An earlier process may make the folder.
  if (after.length === 0 && !statOf(cwd)?.isDirectory())
    throw refusal([name, 'cwd'], say('{cwd} is not a folder.', { cwd }));
  if (match !== undefined) checked('match', () => checkPattern('pattern', match));
  if (ready?.line !== undefined) checked('ready', () => checkPattern('line', ready.line ?? ''));

  const readyOnPort = port !== undefined && !isProcfile ? { port } : undefined;
  const readyCheck = ready && parsed('ready', around.schemas.ready, () => withTarget(ready, env));
  const isSpecific = [ready?.port, ready?.url, ready?.line, ready?.exit].some((value) => value !== undefined);
  const healthCheck = health && parsed('health', around.schemas.health, () => withTarget(health, env));
  const filled = isSpecific ? readyCheck : (readyCheck ?? readyOnPort) && { ...readyCheck, ...readyOnPort };
  if (healthCheck && (healthCheck.port ?? healthCheck.url ?? filled?.port ?? filled?.url) === undefined) {
    throw refusal([name, 'health'], say('{name}.health needs a port or a url.', { name }));
  }
  if (restart === 'always' && ready?.exit !== undefined)
    throw refusal([name, 'restart'], say('{name} is a task, so it cannot always restart.', { name }));
  return { name, command, cwd, variables, after, port, ready: filled, health: healthCheck, match, restart, tty };
}

export async function planStack(
  { mio, caller, invoke }: Call,
  { id, file }: { id: string; file: string },
  names: string[],
): Promise<Plan> {
  const read = await readDefinition(file);
  const envFile = await readEnvFile(file);
  const definition = { ...read, processes: withGivenPort(read, envFile.PORT ?? caller.env.PORT) };
  const { processes } = definition;
  const automatic = processes.filter(({ port }) => port === 'auto').map(({ name }) => name);
  const ports = automatic.length > 0 ? (await invoke('stacks.ports', { id, names: automatic })).ports : {};
  const portOf = ({ name, port }: Declared) => (port === 'auto' ? ports[name] : port);
  // A Procfile's `redis` has not asked for a port, and REDIS_PORT would send its clients astray.
  const listening = definition.isProcfile ? [] : processes.filter(({ port }) => port !== undefined);
  const portVariables = Object.fromEntries(listening.map((each) => [portVariable(each.name), `${portOf(each)}`]));
  const overridden = Object.keys(envFile).filter((variable) => Object.hasOwn(portVariables, variable));
  for (const variable of overridden) delete envFile[variable];
  const fromFile = expandInOrder(envFile, { ...caller.env, ...portVariables }, (_, __, reference) => reference);
  const around = {
    schemas: makeSchemas(),
    definition,
    home: mio.machine.home,
    callersEnv: caller.env,
    shared: { ...fromFile, ...portVariables },
  };
  return {
    id,
    file,
    names: processes.map(({ name }) => name),
    ports,
    processes: wanted(definition, names).map((process) => fillIn(process, portOf(process), around)),
  };
}
