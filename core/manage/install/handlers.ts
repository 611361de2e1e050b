import type { Handlers } from '../../base/operations/handlers.ts';

// The config editors and their parsers load only when a host operation is called.
const manage = () => import('./manage.ts');

export const hostHandlers = {
  'hosts.init': async (_, call) => (await manage()).init(call),
  'hosts.entry': async (_, { mio }) => (await import('./by-hand.ts')).entryToPaste(mio),
  'hosts.overview': async (_, call) => (await manage()).overview(call),
  'hosts.list': async (_, { mio, caller }) => ({
    hosts: await (await import('./status.ts')).listHosts(mio, caller.env),
  }),
  'hosts.install': async (choices, call) => (await manage()).install(call, choices),
  'hosts.repair': async (choices, call) => (await manage()).repair(call, choices),
  'hosts.uninstall': async (choices, call) => (await manage()).uninstall(call, choices),
  'hosts.uninstallAll': async ({ dryRun }, call) => (await manage()).uninstallAll(call, dryRun ?? false),
  'hosts.rewire': async (_, call) => (await manage()).rewire(call),
  'hosts.doctor': async (input, call) => (await import('./doctor.ts')).diagnose(call, input),
} satisfies Handlers;
