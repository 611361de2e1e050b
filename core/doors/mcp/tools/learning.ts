import { operationTool, type Tool } from '../tool.ts';

export const learningTools: Tool[] = [
  operationTool('learn.next', {
    name: 'learn_next',
    present: ({ batch }) =>
      batch
        ? `${batch.text}\nGive that JSON to learn_submit as its arguments. Then call learn_next again, until none is left.`
        : 'No message is left to learn from.',
  }),
  operationTool('learn.submit', { name: 'learn_submit' }),
];
