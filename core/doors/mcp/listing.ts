import { z } from 'zod';
import { validate } from '../../base/operations/validate.ts';
import { MioError } from '../../contract/errors.ts';
import { verbatim } from '../../contract/message.ts';
import type { Effect } from '../../contract/operation.ts';
import { meantArguments, suitEveryProvider } from './providers.ts';
import type { Tool } from './tool.ts';

/** Codex asks the user before any tool that is not read-only, or else both harmless and closed. */
const ANNOTATIONS = {
  read: { readOnlyHint: true },
  write: { destructiveHint: false, openWorldHint: false },
  command: { destructiveHint: true, openWorldHint: true },
} satisfies Record<Effect, object>;

/** Limits are checked on each call. Listing them would cost every session tokens, and teach a model nothing. */
const UNLISTED_KEYWORDS = [
  '$schema',
  'minLength',
  'maxLength',
  'minItems',
  'maxItems',
  'minimum',
  'maximum',
  'exclusiveMinimum',
  'propertyNames',
];

export function describeTool(tool: Tool) {
  const { $schema: _, ...schema } = z.toJSONSchema(tool.input(), {
    io: 'input',
    unrepresentable: 'any',
    override({ jsonSchema }) {
      for (const keyword of UNLISTED_KEYWORDS) delete jsonSchema[keyword];
      suitEveryProvider(jsonSchema);
    },
  });
  return {
    name: tool.name,
    description: tool.description,
    inputSchema: { ...schema, type: 'object' as const },
    annotations: ANNOTATIONS[tool.effect],
  };
}

export function findTool(tools: readonly Tool[], name: string): Tool {
  const tool = tools.find((candidate) => candidate.name === name || candidate.aliases?.includes(name));
  if (!tool) throw new MioError('not_found', verbatim(`There is no tool "${name}". Call "more" to list the rest.`));
  return tool;
}

export const toolInput = (tool: Tool, given: Record<string, unknown>): unknown =>
  validate(tool.input(), meantArguments(tool.input(), given));
