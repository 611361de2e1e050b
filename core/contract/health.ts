import { z } from 'zod';
import { complaint } from './field-problems.ts';

/** Of a job that has a `ready` or `health` check. One that is not ready in time is `unhealthy` too. */
export type Health = 'starting' | 'ready' | 'unhealthy';

const DAY_SECONDS = 86_400;

/** `localhost` and its subdomains, 127.0.0.0/8 and ::1, and the "any" addresses that servers print for them. */
const OWN_HOST = /^(?:(?:.+\.)?localhost|127(?:\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** Checks stay on this machine: a repository's file must not make Mio call anyone. */
export function isLocalUrl(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, hostname } = new URL(text);
  return /^https?:$/.test(protocol) && OWN_HOST.test(hostname);
}

export const portField = () => z.number().int().min(1).max(65_535);

const urlField = () =>
  z
    .string()
    .max(2000)
    .refine(isLocalUrl, complaint('must be an http or https address on this machine, such as http://localhost:3000'));

const isOneAtMost = (...values: unknown[]) => values.filter((value) => value !== undefined).length <= 1;

/** With none of the four, a job is ready once it listens on any port. */
export const readySchema = () =>
  z
    .strictObject({
      port: portField().optional(),
      url: urlField().optional(),
      line: z.string().min(1).max(2000).optional(),
      /** For a task, which is done when it has exited with 0. */
      exit: z.literal(0).optional(),
      timeoutSeconds: z.number().positive().max(DAY_SECONDS).optional(),
    })
    .refine(
      ({ port, url, line, exit }) => isOneAtMost(port, url, line, exit),
      complaint('takes one of port, url, line and exit'),
    );

/** By default the port or URL of `ready` is checked. */
export const healthSchema = () =>
  z
    .strictObject({
      port: portField().optional(),
      url: urlField().optional(),
      intervalSeconds: z.number().min(0.1).max(DAY_SECONDS).optional(),
      timeoutSeconds: z.number().positive().max(600).optional(),
      failures: z.number().int().min(1).max(1000).optional(),
    })
    .refine(({ port, url }) => isOneAtMost(port, url), complaint('takes one of port and url'));

export type ReadyCheck = z.output<ReturnType<typeof readySchema>>;
export type HealthCheck = z.output<ReturnType<typeof healthSchema>>;

/** A check as one word: a port, a URL, `any-port`, or else a pattern for a line. */
export function toReadyCheck(text: string): ReadyCheck {
  if (text === 'any-port') return {};
  if (/^\d+$/.test(text)) return { port: Number(text) };
  return /^https?:\/\//.test(text) ? { url: text } : { line: text };
}
