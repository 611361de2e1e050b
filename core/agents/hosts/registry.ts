import { HOST_NAMES, type HostName } from '../../contract/host-names.ts';
import type { Host } from '../adapter/host.ts';
import * as listed from './list.ts';

export const HOSTS: Record<HostName, Host> = listed;

/** In the order of their ranks. */
export const ALL_HOSTS = HOST_NAMES.map((name) => ({ name, ...HOSTS[name] }));
