/** The three IPC channels. Operations and desktop actions travel by name inside them. */
export const CHANNELS = { call: 'mio:call', desktop: 'mio:desktop', push: 'mio:push' } as const;

export const APP_ORIGIN = 'mio://app';

interface Sender {
  sender: { mainFrame: unknown };
  senderFrame: { url: string } | null;
}

/** Only the top frame of Mio's own window, showing Mio's own page, may ask for anything. */
export function isTrustedSender({ sender, senderFrame }: Sender, windowContents: unknown): boolean {
  return (
    sender === windowContents && senderFrame === sender.mainFrame && !!senderFrame?.url.startsWith(`${APP_ORIGIN}/`)
  );
}
