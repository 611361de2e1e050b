import { describe, expect, test } from 'vitest';
import { TOOLS } from '../../../core/doors/mcp/catalog.ts';
import { describeTool, findTool, toolInput } from '../../../core/doors/mcp/listing.ts';
import { meantArguments } from '../../../core/doors/mcp/providers.ts';

const fieldsIn = ({ properties = {}, items }) =>
  [...Object.values(properties), ...(items ? [items] : [])].flatMap((field) => [field, ...fieldsIn(field)]);

const FILLERS = { string: '', number: 0, integer: 0, array: [] };

/** Never, at once, or from the beginning. A new argument for which zero means something is marked `.min(0)` and listed here. */
const ZERO_HAS_SENSE = ['timeout_s', 'wait_s', 'silence_s', 'expire_s', 'since', 'offset'];

describe.each(TOOLS.map((tool) => [tool.name, tool]))('%s', (_, tool) => {
  const { inputSchema } = describeTool(tool);

  test('has a schema that every provider takes', () => {
    for (const field of fieldsIn(inputSchema)) {
      expect(Object.keys(field).filter((key) => /^(anyOf|oneOf|allOf|not|const|\$ref)$/.test(key))).toEqual([]);
      expect(field.type).toBeTypeOf('string');
      if (field.type === 'object') expect(Object.keys(field.properties ?? {})).not.toEqual([]);
      if (field.type === 'array') expect(field.items.type).toBeDefined();
    }
  });

  test('takes a filled-in optional argument as not given', () => {
    const optional = Object.entries(inputSchema.properties).filter(
      ([name]) => name !== 'payload' && !inputSchema.required?.includes(name),
    );
    const filled = (fill) => Object.fromEntries(optional.map(([name, { type }]) => [name, fill(type)]));
    expect(
      meantArguments(
        tool.input(),
        filled(() => null),
      ),
    ).toEqual({});
    const kept = Object.keys(
      meantArguments(
        tool.input(),
        filled((type) => FILLERS[type] ?? null),
      ),
    );
    expect(ZERO_HAS_SENSE).toEqual(expect.arrayContaining(kept));
  });
});

test.each([
  ['wait', { id: 'a', timeout_s: 0, lines: 0 }, { id: 'a', timeout_s: 0 }],
  ['memory_record', { content: 'a', supersedes: 'note_1' }, { content: 'a', supersedes: 'note_1' }],
  ['more', { tool: 'stats', arguments: '{"all": true}' }, { tool: 'stats', arguments: { all: true } }],
])('%s reads %j as %j', (name, given, meant) => {
  expect(toolInput(findTool(TOOLS, name), given)).toEqual(meant);
});
