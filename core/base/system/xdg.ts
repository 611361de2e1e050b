// Where a Linux desktop and systemd look for a user's entries.
import { join } from 'node:path';
import type { Machine } from './machine.ts';

export const userConfigFolder = ({ env, home }: Machine): string => env.XDG_CONFIG_HOME || join(home, '.config');

/** The app writes it, and removing Mio deletes it. */
export const autostartPath = (machine: Machine): string => join(userConfigFolder(machine), 'autostart', 'mio.desktop');
