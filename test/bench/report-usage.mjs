// Loaded before a measured program. At its end, prints its seconds of CPU and its peak RSS in MB.
import { readFileSync } from 'node:fs';

process.on('exit', () => {
  const { userCPUTime, systemCPUTime, maxRSS } = process.resourceUsage();
  // On Linux, `maxRSS` begins at the size of the process that started this one.
  const peak =
    process.platform === 'linux' ? /VmHWM:\s+(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))[1] : maxRSS;
  console.error(JSON.stringify({ cpu: (userCPUTime + systemCPUTime) / 1e6, rss: peak / 1024 }));
});
