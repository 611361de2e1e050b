#!/usr/bin/env node
// The `mio` command. It stays tiny, since every hook pays for what it loads.
import { createRequire, enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { currentMachine, programPath } from '../system/machine.ts';
import { hasUsableNode, relaunchOnNewerNode } from './node-version.ts';

const machine = currentMachine(__dirname);
const [command = '', ...rest] = process.argv.slice(2);
const wantsHelp = rest.includes('--help') || rest.includes('-h');
const program = (command === 'hook' || command === 'mcp') && !wantsHelp ? command : 'cli';

if (hasUsableNode(process.versions)) {
  enableCompileCache(join(machine.mioHome, 'cache'));
  createRequire(__filename)(programPath(machine, program));
} else {
  relaunchOnNewerNode(machine, program === 'hook');
}
