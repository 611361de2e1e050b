import { readdirSync, readlinkSync } from 'node:fs';
import type { Env } from '../../../base/system/machine.ts';
import { readProc } from '../../../base/system/namespaces.ts';
import { windowsTool } from '../../../base/system/windows.ts';
import type { RunTool } from '../../processes/table.ts';

export interface Listener {
  pid: number;
  port: number;
}

const LISTEN_STATE = '0A';

function openFiles(pid: number): string[] {
  const attempt = <Value>(read: () => Value[]): Value[] => {
    try {
      return read();
    } catch {
      // The process or the descriptor has gone.
      return [];
    }
  };
  const folder = `/proc/${pid}/fd`;
  return attempt(() => readdirSync(folder)).flatMap((fd) => attempt(() => [readlinkSync(`${folder}/${fd}`)]));
}

export function procListeners(pids: number[]): Listener[] {
  return pids.flatMap((pid) => {
    const sockets = new Set(openFiles(pid).filter((target) => target.startsWith('socket:')));
    if (sockets.size === 0) return [];
    // Read through the process, which may have a network namespace of its own.
    return (readProc(`${pid}/net/tcp`) + readProc(`${pid}/net/tcp6`)).split('\n').flatMap((line) => {
      const [, address = '', , state, , , , , , inode] = line.trim().split(/\s+/);
      const listens = state === LISTEN_STATE && sockets.has(`socket:[${inode}]`);
      return listens ? [{ pid, port: Number.parseInt(address.slice(-4), 16) }] : [];
    });
  });
}

export async function lsofListeners(run: RunTool, pids?: number[]): Promise<Listener[]> {
  if (pids?.length === 0) return [];
  const only = pids ? ['-p', pids.join(',')] : [];
  const listing = await run('/usr/sbin/lsof', ['-nP', '-a', '-iTCP', '-sTCP:LISTEN', ...only, '-Fpn']);
  let pid = 0;
  return listing.split('\n').flatMap((line) => {
    if (line.startsWith('p')) pid = Number(line.slice(1));
    const port = /^n.*:(\d+)$/.exec(line)?.[1];
    return port ? [{ pid, port: Number(port) }] : [];
  });
}

/** The word for the state is translated, so a listener is known by its empty remote address. */
export async function netstatListeners(env: Env, run: RunTool): Promise<Listener[]> {
  const rows = (await run(windowsTool(env, 'netstat'), ['-ano'])).matchAll(/^ *TCP +\S+:(\d+) +\S+:0 .* (\d+)\s*$/gm);
  return [...rows].map(([, port, pid]) => ({ pid: Number(pid), port: Number(port) }));
}

export function portsOf(pids: number[], listeners: Listener[]): number[] {
  return [...new Set(listeners.filter(({ pid }) => pids.includes(pid)).map(({ port }) => port))].sort((a, b) => a - b);
}
