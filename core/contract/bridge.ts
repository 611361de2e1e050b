import type { Reply } from './errors.ts';
import type { Message } from './message.ts';
import type { Topic } from './topics.ts';

export type Page = 'overview' | 'memory' | 'sessions' | 'processes' | 'hosts' | 'insights' | 'inbox' | 'settings';

/** A page and the thing selected on it. In the renderer's address it reads `#/page/id`. */
export interface Route {
  page: Page;
  id?: string;
}

/** `frozen` when the runtime lives but does not answer. */
export type Connection = 'connected' | 'restarting' | 'frozen' | 'stopped';

export type Push =
  | { type: 'changed'; topics: Topic[] }
  | { type: 'connection'; state: Connection; reason?: Message }
  | { type: 'navigate'; route: Route };

export interface DesktopState {
  launchAtLogin: 'on' | 'off' | 'needs-approval';
  /** Whether `mio` can be typed in a terminal. */
  commandOnPath: boolean;
}

/** What only the app can do. */
export interface DesktopActions {
  state(): Promise<DesktopState>;
  setLaunchAtLogin(enabled: boolean): Promise<Reply<DesktopState>>;
  addCommandToPath(): Promise<Reply<{ message: string }>>;
  choosePath(kind: 'file' | 'folder' | 'new-file', suggestion?: string): Promise<string | null>;
  /** Opens an http or https address in the user's browser. */
  openLink(url: string): Promise<void>;
  startRuntime(): Promise<void>;
  closeWindow(): Promise<void>;
  quit(): Promise<void>;
}

/**
 * The renderer's only way out. In the app the preload script provides it as `window.mio`. In a browser the renderer
 * builds it from `POST /api/call/<operation>` (JSON in, a Reply out) and `GET /api/pushes` (one Push a line, as they
 * happen; empty lines keep it alive), each with `Authorization: Bearer <token>`, the token coming from `?token=`.
 */
export interface Bridge {
  /** The reply's messages are data, which the page words. */
  call(operation: string, input: unknown): Promise<Reply>;
  /** The listener first hears the present state of the connection. */
  subscribe(listener: (push: Push) => void): () => void;
  desktop?: DesktopActions;
}

/** With this header, the dashboard's API leaves messages as data. */
export const UNWORDED_HEADER = 'mio-unworded';

export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');
