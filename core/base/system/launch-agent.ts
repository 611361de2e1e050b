import { join } from 'node:path';
import type { Machine } from './machine.ts';

export interface LaunchAgent {
  label: string;
  command: string[];
  env: Record<string, string>;
  /** Whether launchd starts it again after a failure. */
  restarts: boolean;
}

const escaped = (text: string) => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export const plistString = (text: string): string => `<string>${escaped(text)}</string>`;

export function launchAgentPath({ home }: Machine, label: string): string {
  return join(home, 'Library', 'LaunchAgents', `${label}.plist`);
}

/** Runs at login. What it has started outlives it. */
export function launchAgentText({ label, command, env, restarts }: LaunchAgent): string {
  const variables = Object.entries(env).map(([name, value]) => `<key>${escaped(name)}</key>${plistString(value)}`);
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">',
    '<plist version="1.0"><dict>',
    `<key>Label</key>${plistString(label)}`,
    `<key>ProgramArguments</key><array>${command.map(plistString).join('')}</array>`,
    `<key>EnvironmentVariables</key><dict>${variables.join('')}</dict>`,
    '<key>RunAtLoad</key><true/>',
    '<key>AbandonProcessGroup</key><true/>',
    // Otherwise macOS throttles it, and every job under it.
    '<key>ProcessType</key><string>Interactive</string>',
    ...(restarts ? ['<key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>'] : []),
    '</dict></plist>\n',
  ].join('\n');
}
