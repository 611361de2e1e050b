export const HOST_LABELS = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  gemini: 'Gemini CLI',
  opencode: 'OpenCode',
  pi: 'pi',
  workbuddy: 'WorkBuddy',
  hermes: 'Hermes',
  cursor: 'Cursor',
} as const;

export type HostName = keyof typeof HOST_LABELS;

export const HOST_NAMES = Object.keys(HOST_LABELS) as [HostName, ...HostName[]];

export function toHostName(word: string | null | undefined): HostName | undefined {
  const name = word?.toLowerCase();
  return name === 'claude' ? 'claude-code' : HOST_NAMES.find((known) => known === name);
}

/** Imported and self-reported records can name agents that Mio does not know. */
export function hostLabel(host: string): string {
  const name = toHostName(host);
  return name ? HOST_LABELS[name] : host;
}
