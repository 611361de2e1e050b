import { z } from 'zod';

/** What a turn's columns of commits, pull requests and checks must hold when they come from outside. */
export function outcomeColumns(): Record<string, z.ZodType> {
  const words = z.array(z.string());
  const check = z.object({
    kind: z.enum(['test', 'build', 'lint']),
    tool: z.string(),
    task: z.string().optional(),
    language: z.string().optional(),
    folder: z.string(),
    ...{ workspaces: words, setup: words, targets: words, filters: words, extras: words },
  });
  const run = z.object({
    type: z.literal('check'),
    after: z.number(),
    command: z.string(),
    passed: z.boolean(),
    exitCode: z.number().nullable(),
    error: z.string().optional(),
    check,
    ran: z.array(check),
  });
  const hash = z.string().regex(/^[\da-f]{7,64}$/);
  return {
    commits: z.array(z.object({ hash: hash.nullable(), subject: z.string() })),
    pull_requests: z.array(z.object({ url: z.string().regex(/^https?:\/\//), number: z.int(), title: z.string() })),
    checks: z.array(z.discriminatedUnion('type', [run, z.object({ type: z.literal('edit'), after: z.number() })])),
  };
}
