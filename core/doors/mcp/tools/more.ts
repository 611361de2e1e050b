import { z } from 'zod';
import { MioError } from '../../../contract/errors.ts';
import { verbatim } from '../../../contract/message.ts';
import { describeTool, findTool, toolInput } from '../listing.ts';
import { meantArguments } from '../providers.ts';
import { defineTool, type Tool } from '../tool.ts';

/** Some providers refuse an object without properties, or fill in only those listed. These are what a goal's report needs. */
function anyArguments() {
  const text = z.string().nullish();
  return z.looseObject({ id: text, status: text, evidence: text });
}

/** Keeps rarely used tools out of every session's context. */
export function moreTool(tools: readonly Tool[]): Tool {
  return defineTool({
    name: 'more',
    byDefault: true,
    description:
      "Mio's other tools: learning, goals, reports, routing, ideas, archiving. No arguments lists them; `tool` alone describes one; with `arguments` it is called.",
    effect: 'write',
    input: () => z.strictObject({ tool: z.string().optional(), arguments: anyArguments().optional() }),
    run(input, call) {
      if (!input.tool) {
        const others = tools.filter(({ byDefault, effect }) => !byDefault && effect !== 'command');
        return { tools: others.map(({ name, description }) => ({ name, description })) };
      }
      const tool = findTool(tools, input.tool);
      // Hosts approve by tool name, so going through here would skip their question.
      if (tool.effect === 'command') {
        throw new MioError('denied', verbatim(`${tool.name} can run commands, so it must be called directly.`));
      }
      if (tool.byDefault && input.arguments) {
        throw new MioError('denied', verbatim(`${tool.name} is in your list of tools, so it must be called directly.`));
      }
      return input.arguments
        ? tool.run(toolInput(tool, meantArguments(anyArguments(), input.arguments)), call)
        : describeTool(tool);
    },
  });
}
