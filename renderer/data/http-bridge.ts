import { type Bridge, type Push, UNWORDED_HEADER } from '../../core/contract/bridge.ts';
import { failure, type Reply, reasonOf } from '../../core/contract/errors.ts';
import { say } from '../../core/contract/message.ts';

const RETRY_MS = [250, 500, 1000, 2000];
const SLOW_RETRY_MS = 3000;

/** Moves the token out of the address, where history, bookmarks and screenshots would keep it. */
function takeToken(): string {
  const url = new URL(location.href);
  const token = url.searchParams.get('token');
  if (token) {
    sessionStorage.setItem('token', token);
    url.searchParams.delete('token');
    history.replaceState(null, '', url);
  }
  return sessionStorage.getItem('token') ?? '';
}

async function readPushes(body: NonNullable<Response['body']>, listener: (push: Push) => void): Promise<void> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader();
  let partial = '';
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    const lines = (partial + chunk.value).split('\n');
    partial = lines.pop() ?? '';
    for (const line of lines) if (line) listener(JSON.parse(line));
  }
}

export function httpBridge(): Bridge {
  const headers = {
    Authorization: `Bearer ${takeToken()}`,
    'Content-Type': 'application/json',
    [UNWORDED_HEADER]: '1',
  };

  async function follow(listener: (push: Push) => void, signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; failures++) {
      const response = await fetch('/api/pushes', { headers, signal }).catch(() => undefined);
      if (response?.status === 401) {
        const { error } = await response.json();
        return listener({ type: 'connection', state: 'stopped', reason: error.said });
      }
      if (response?.ok && response.body) {
        failures = 0;
        // A broken stream and a closed one both mean that the runtime has gone.
        await readPushes(response.body, listener).catch(() => {});
      }
      if (signal.aborted) return;
      listener({ type: 'connection', state: failures < RETRY_MS.length ? 'restarting' : 'stopped' });
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS[failures] ?? SLOW_RETRY_MS));
    }
  }

  return {
    async call(operation, input): Promise<Reply> {
      try {
        const response = await fetch(`/api/call/${operation}`, {
          method: 'POST',
          headers,
          body: JSON.stringify(input),
        });
        return await response.json();
      } catch (error) {
        const said = say('Mio did not answer ({reason}).', { reason: reasonOf(error) });
        return { ok: false, error: failure('runtime_unavailable', said) };
      }
    },
    subscribe(listener) {
      const stopped = new AbortController();
      void follow(listener, stopped.signal);
      return () => stopped.abort();
    },
  };
}
