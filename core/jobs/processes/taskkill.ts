import treeKill from 'tree-kill';

/** Windows only, where tree-kill runs `taskkill /T /F`. The root must be alive, and proven to be Mio's. */
export function killWindowsTree(pid: number): Promise<void> {
  return new Promise((resolve) =>
    treeKill(pid, (error) => {
      // Without taskkill, ending a keeper still ends its own child.
      try {
        if (error) process.kill(pid);
      } catch {
        // It has gone.
      }
      resolve();
    }),
  );
}
