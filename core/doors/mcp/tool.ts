import type { z } from 'zod';
import type { Call } from '../../base/operations/handlers.ts';
import type { Effect, Operation } from '../../contract/operation.ts';
import { type Input, type OperationName, type Output, operations } from '../../contract/operations.ts';

export interface Tool {
  /** Letters, digits and underscores, since hosts reject or rewrite anything else. */
  name: string;
  /** Other names that are callable but never listed. */
  aliases?: string[];
  /** Hermes shows only the first 60 characters, so lead with the point. */
  description: string;
  effect: Effect;
  /** Listed without `--tools all`. */
  byDefault?: boolean;
  /** Flat and strict. */
  input(): z.ZodType;
  /** A string is sent as it is, anything else as JSON. */
  run(input: unknown, call: Call): unknown;
}

type Details = Pick<Tool, 'name' | 'aliases' | 'byDefault'>;

/** A tool with arguments of its own. */
export function defineTool<Schema extends z.ZodType>(
  tool: Details &
    Pick<Tool, 'description' | 'effect'> & {
      input(): Schema;
      run(input: z.output<Schema>, call: Call): unknown;
    },
): Tool {
  return tool;
}

/** A tool that takes exactly one operation's input. */
export function operationTool<Name extends OperationName>(
  name: Name,
  details: Details & { description?: string; present?(output: Output<Name>, call: Call): unknown },
): Tool {
  const { summary, effect, input }: Operation = operations[name];
  return {
    description: summary,
    effect,
    input,
    ...details,
    async run(parsed, call) {
      const output = await call.invoke(name, parsed as Input<Name>);
      return details.present ? details.present(output, call) : output;
    },
  };
}
