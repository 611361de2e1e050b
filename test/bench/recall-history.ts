// Replays real coding sessions through the built command line and hooks, and scores what comes back.
import { spawnSync } from 'node:child_process';
import { globSync } from 'node:fs';
import { join } from 'node:path';
import { MODEL_CACHE } from '../../build/fetch-model.ts';
import { MIO } from '../support/sandbox.ts';
import { options } from './measure.ts';

const histories = globSync(join(options.shared, 'data/histories/*.jsonl.gz'));
const words = [join(options.shared, 'tools/score-history.py'), ...histories, '--', process.execPath, MIO];
const env = { PATH: process.env.PATH, ...(!options.words && { MIO_MODEL_DIR: MODEL_CACHE }) };
process.exitCode = spawnSync('python3', words, { env, stdio: 'inherit' }).status ?? 1;
