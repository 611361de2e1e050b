import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { privateFolder } from '../../base/system/home.ts';
import { expandTilde, type Machine } from '../../base/system/machine.ts';
import { MioError } from '../../contract/errors.ts';
import type { Unworded } from '../../contract/message.ts';
import { say } from '../../contract/message.ts';
import type { ModelStatus } from '../../contract/model.ts';
import { countEmbedded, dropVectors } from '../meaning/vectors.ts';
import {
  bundledFolder,
  chosenFolder,
  findModel,
  flawedFiles,
  hasEngine,
  installFolder,
  MODEL,
} from '../model/files.ts';
import { downloadedBytes, installModel, removeModel } from '../model/install.ts';

/** The runtime answers the window, and does not have all of the user's variables. */
function machineOf({ mio: { machine }, caller }: Call): Machine {
  const env = { ...machine.env, ...caller.env };
  return { ...machine, env: { ...env, MIO_MODEL_DIR: chosenFolder({ ...machine, env }, caller.cwd ?? '') } };
}

function conditionOf(machine: Machine, folder: string): Unworded<Pick<ModelStatus, 'state' | 'detail'>> {
  if (!hasEngine(machine)) {
    const system = say('{platform} on {arch}', { platform: machine.platform, arch: process.arch });
    return {
      state: 'unsupported',
      detail: say('Mio finds by words alone: this copy cannot run a model on {system}.', { system }),
    };
  }
  const flawed = flawedFiles(folder).map(({ name }) => join(folder, name));
  if (flawed.length === 0)
    return { state: 'installed', detail: say('Mio finds by meaning too, with {name}.', { name: MODEL.name }) };
  const damaged = flawed.find((path) => existsSync(path));
  if (damaged) return { state: 'damaged', detail: say('Mio finds by words alone: {damaged} is damaged.', { damaged }) };
  return { state: 'missing', detail: say('Mio finds by words alone: the model for meaning is not installed.') };
}

function modelStatus(call: Call): Unworded<ModelStatus> {
  const machine = machineOf(call);
  const folder = findModel(machine) ?? installFolder(machine);
  return {
    name: MODEL.name,
    ...conditionOf(machine, folder),
    folder,
    bytes: MODEL.bytes,
    downloaded: downloadedBytes(folder),
    bundled: folder === bundledFolder(machine),
    ...countEmbedded(call.mio.store),
  };
}

export const modelHandlers = {
  'model.status': (_, call) => modelStatus(call),
  async 'model.install'({ from }, call) {
    const { mio, caller, signal, progress } = call;
    const before = modelStatus(call);
    if (before.state === 'unsupported') throw new MioError('unsupported', before.detail);
    if (before.state === 'installed') return before;
    const machine = machineOf(call);
    privateFolder(machine);
    const source = from && resolve(caller.cwd ?? '', expandTilde(from, machine.home));
    await installModel(installFolder(machine), { from: source, env: machine.env, signal, progress });
    mio.store.write('model', () => {});
    return modelStatus(call);
  },
  'model.remove'(_, call) {
    if (modelStatus(call).bundled)
      throw new MioError('unsupported', say('The model is part of the app, and goes with it.'));
    removeModel(installFolder(machineOf(call)));
    dropVectors(call.mio.store);
    return modelStatus(call);
  },
} satisfies Handlers;
