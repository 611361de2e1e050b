import { app, protocol, session } from 'electron';
import type { Machine } from '../core/base/system/machine.ts';
import { readPageFile } from '../core/base/system/pages.ts';
import { APP_ORIGIN } from './channels.ts';

/** Must run before the app is ready. */
export function registerAppScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'mio', privileges: { standard: true, secure: true, codeCache: true } },
  ]);
}

/** Serves the renderer, and shuts every other way in or out: network, navigation, new windows, permissions. */
export function lockDownSession(machine: Machine): void {
  protocol.handle('mio', async ({ url }) => {
    const file = await readPageFile(machine, new URL(url).pathname);
    return file ? new Response(file.body, { headers: file.headers }) : new Response(null, { status: 404 });
  });

  const { defaultSession } = session;
  // The spell checker would download its dictionaries.
  defaultSession.setSpellCheckerEnabled(false);
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.webRequest.onBeforeRequest(({ url }, decide) =>
    decide({ cancel: !url.startsWith(`${APP_ORIGIN}/`) && !url.startsWith('devtools://') }),
  );
  const isAllowed = (permission: string) => permission === 'clipboard-sanitized-write';
  defaultSession.setPermissionCheckHandler((_, permission) => isAllowed(permission));
  defaultSession.setPermissionRequestHandler((_, permission, decide) => decide(isAllowed(permission)));

  app.on('web-contents-created', (_, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-navigate', (event) => event.preventDefault());
    contents.on('will-attach-webview', (event) => event.preventDefault());
  });
}
