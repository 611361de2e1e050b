#!/usr/bin/env node
// The `mio` command. It stays tiny, since every hook pays for what it loads.
import { currentMachine } from '../../base/system/machine.ts';
import { hasUsableNode, relaunchOnNewerNode } from './node-version.ts';
import { runCached } from './run-cached.ts';

const machine = currentMachine(__dirname);
const [command = '', ...rest] = process.argv.slice(2);
const wantsHelp = rest.includes('--help') || rest.includes('-h');
const program = (command === 'hook' || command === 'mcp') && !wantsHelp ? command : 'cli';

if (hasUsableNode(process.versions)) {
  runCached(machine, program, program === 'cli' && process.argv.includes('search') ? 'search' : program);
} else {
  relaunchOnNewerNode(machine, program === 'hook');
}
