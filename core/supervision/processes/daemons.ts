/** Servers that the first client starts and all the user's later ones share, by their command lines. */
const SHARED_DAEMONS: Record<string, RegExp> = {
  tmux: /^tmux(?:[: ]|$)/,
  screen: /^SCREEN(?: |$)/,
  zellij: /^zellij .*--server\b/,
  'ssh-agent': /^ssh-agent(?: |$)/,
  'ssh master': /^ssh: .*\[mux\]/,
  'gpg-agent': /^gpg-agent(?: |$)/,
  dirmngr: /^dirmngr(?: |$)/,
  keyboxd: /^keyboxd(?: |$)/,
  Gradle: /^java.* org\.gradle\.launcher\.daemon\.bootstrap\.GradleDaemon\b/,
  Kotlin: /^java.* org\.jetbrains\.kotlin\.daemon\.KotlinCompileDaemon\b/,
  adb: /^adb .*\bfork-server\b/,
  Watchman: /^watchman .*--foreground\b/,
  "git's credential cache": /^git[ -]credential-cache--daemon\b/,
  "git's file monitor": /^git fsmonitor--daemon\b/,
  Emacs: /^emacs\S* .*--(?:bg-)?daemon\b/i,
};

/** The folder before a program, where a space is told from the one before an argument by the capital after it. */
const FOLDER = /^"?(?:\/|[A-Z]:\\)(?:[^\s/\\]+(?: [A-Z(][^\s/\\]*)*[/\\])*/;

/** The name of the shared daemon that a command line runs. */
export function sharedDaemon(commandLine: string): string | undefined {
  const start = commandLine.slice(0, 20_000);
  // A space may be in the folder's name or end the program's, so both readings are tried.
  const readings = [start.replace(/^\S*[/\\]/, ''), start.replace(FOLDER, '')];
  const commands = readings.map((command) => command.replace(/^"?(\S+?)\.exe"?/i, '$1'));
  return Object.entries(SHARED_DAEMONS).find(([, pattern]) => commands.some((command) => pattern.test(command)))?.[0];
}
