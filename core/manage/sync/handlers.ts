import type { Call, Handlers } from '../../base/operations/handlers.ts';
import { chooseText } from '../../memory/notes/rivals.ts';
import { resetLedger } from './ledger.ts';
import { removeLink } from './link.ts';
import { alone } from './lock.ts';
import type { Asker } from './round.ts';

const askerOf = ({ mio, caller, signal, progress }: Call): Asker => ({ mio, env: caller.env, signal, progress });

// The rest is loaded when needed, since its schemas and its cryptography would slow every command's start.
const statusOf = async ({ mio }: Call) => (await import('./status.ts')).syncStatus(mio);

export const syncHandlers = {
  'sync.init': async (input, call) => {
    const { linkTo } = await import('./init.ts');
    await linkTo(askerOf(call), call.caller.cwd ?? call.mio.machine.home, input);
    return statusOf(call);
  },
  'sync.run': async (_, call) => {
    const { syncOnce } = await import('./sync.ts');
    return { ...(await syncOnce(askerOf(call))), ...(await statusOf(call)) };
  },
  'sync.status': (_, call) => statusOf(call),
  'sync.off': async (_, call) => {
    await alone(askerOf(call), async () => {
      removeLink(call.mio.machine);
      resetLedger(call.mio.store);
    });
    return statusOf(call);
  },
  'sync.keep': ({ id, text }, { mio }) => chooseText(mio, id, text),
} satisfies Handlers;
