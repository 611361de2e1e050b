import type { AddCommands } from '../cli.ts';
import { addLearnCommands } from './learn.ts';
import { addNoteCommands } from './notes.ts';
import { addRecallCommands } from './recall.ts';
import { addSearchCommands } from './search.ts';
import { addShareCommands } from './share.ts';

export const addMemoryCommands: AddCommands = (program, cli) => {
  for (const add of [addSearchCommands, addNoteCommands, addLearnCommands, addShareCommands, addRecallCommands])
    add(program, cli);
};
