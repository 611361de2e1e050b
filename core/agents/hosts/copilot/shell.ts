const ENDING = /\n?<(?:shellId: [^\n>]{1,100} completed|exited) with exit code (-?\d{1,10})>\s*$/;

/** What a command printed, and the code that Copilot adds after it once the command has ended. */
export function shellEnding(result: string): { output: string; exitCode: number | null } {
  const ending = ENDING.exec(result);
  return ending
    ? { output: result.slice(0, ending.index), exitCode: Number(ending[1]) }
    : { output: result, exitCode: null };
}
