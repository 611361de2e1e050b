import { commandOf, commonCall, filesOf, isLike, textOf } from './payload.ts';
import type { HookProtocol, Moment, Payload } from './protocol.ts';

function moment(payload: Payload): Moment | undefined {
  switch (payload.event) {
    case 'start':
      return { type: 'start', cause: textOf(payload.cause) };
    case 'prompt':
      return { type: 'prompt', prompt: textOf(payload.prompt) ?? '' };
    case 'tool':
      if (payload.error || commandOf(payload.input))
        return { type: 'tool', command: commandOf(payload.input), failure: textOf(payload.error) };
      if (payload.tool === 'read') return { type: 'tool', read: filesOf(payload.input) };
      return { type: 'tool', edited: isLike(payload.tool, /edit|write|patch/) ? filesOf(payload.input) : [] };
    case 'waiting':
      return { type: 'waiting' };
    case 'stop': {
      const { ending } = payload;
      return { type: 'stop', ending: ending === 'failure' || ending === 'aborted' ? ending : 'success' };
    }
    case 'end':
      return { type: 'end' };
    default:
      return undefined;
  }
}

/** What Mio's own plugins say. An installed plugin can be older than Mio, so fields may be added but not changed. */
export const pluginProtocol: HookProtocol = {
  events: [],
  read(payload) {
    const call = commonCall(payload, moment(payload));
    return (
      call && {
        ...call,
        heard: call.heard && call.moment.type !== 'start' && payload.heard !== false,
        headless: payload.headless === true,
        hostPid: Number.isInteger(payload.pid) ? Number(payload.pid) : undefined,
      }
    );
  },
  answer: (context) => ({ context }),
};
