// Passwords on command lines: after a client's own flag, or piped to a command that reads one.

import { isPath, isPlaceholder } from './looks.ts';
import { anyOf, endOf, matchAt, matches, type Span } from './spans.ts';
import { valueAt } from './value.ts';

/** Each client, and what stands before a password among its arguments. Long flags that name it are assignments. */
const CLIENTS: [client: RegExp, flag: RegExp][] = [
  [/mysqladmin/, / -p(?=\S)| password /],
  [/mysql[a-z_]{0,10}|mariadb(?:-[a-z]{1,10})?|mycli|7z[az]?|(?:un)?rar/, / -p(?=\S)(?!assword)/],
  [/sshpass/, /^(?: -[ve])* -p ?/],
  [
    /mongo(?:sh|dump|restore|export|import|stat|top)?|cqlsh|cypher-shell|(?:docker|podman|buildah|skopeo|oras|registry|az|oc|cf|vault) login|twine upload|mydumper|ncftp(?:get|put)?/,
    / -p[ =]/,
  ],
  [/sqlcmd|bcp|[io]sql|tsql|(?:un)?zip|ipmitool|mosquitto_[ps]ub|ssh-keygen/, / -[PN] ?(?=\S)/],
  [/(?:redis|valkey|keydb)-(?:cli|benchmark)/, / (?:-a|AUTH(?: default)?|auth) /],
  [/ldap(?:search|add|modify|delete|passwd|whoami)|security add-[a-z]{1,10}-password/, / -w /],
  [
    /curl|https?|xh|etcdctl|svn/,
    / (?:-[a-zA-Z]{0,4}[uU]|-a|--(?:proxy-)?user|--auth)[ =]?["']?[^\s:"'/]{0,100}:(?!\/\/)/,
  ],
  [/smbclient|rpcclient|lftp/, / (?:-[uU]|--user)[ =]?["']?[^\s%,"']{1,100}[%,]/],
  [/sqlplus|expdp|impdp|rman/, / ["']?\w{1,60}\/(?=[^\s/])/],
  [/openssl/, / (?:-k |pass:|passwd -\w{1,4} (?!-))|-pass(?:in|out|word)? ["']?pass:/],
  [/htpasswd/, /^ -(?=\w{0,4}b)(?:(?=\w{0,4}n)\w{1,5}|\w{1,5} \S{1,200}) \S{1,100} /],
  [/rabbitmqctl/, / (?:add_user|change_password|authenticate_user) \S{1,100} /],
  [/nmcli/, / password /],
  [/mc alias set|mc config host add/, /^(?: \S{1,200}){3} /],
  [/ConvertTo-SecureString/, /^(?: -(?:AsPlainText|Force|String)){0,3} (?=["'])/],
  [/net use|cmdkey|xfreerdp|schtasks/, / \/(?:p|pass|rp)[: ]| \/user:\S{1,100} (?!\/)/],
  [/net user/, /^ \S{1,100} (?!\/)/],
];
const CLIENT = new RegExp(`\\b(?:${CLIENTS.map(([client]) => `(${client.source})`).join('|')})(?:\\.exe)?(?= )`, 'g');
const FLAGS = CLIENTS.map(([, flag]) => new RegExp(flag, 'g'));
/** Up to the end of the command, through continued lines. */
const ARGUMENTS = /(?:\\\r?\n|(?! \|\|? | && |; )[^\n]){1,1000}/y;
/** Where a client's name is a container's, `-p` gives its ports. */
const PORTS = /^[\d.:]+:\d+$/;

export function* findInArguments(text: string): Generator<Span> {
  const searchedUntil: number[] = [];
  for (const found of matches(CLIENT, text)) {
    const client = found.indexOf(found.slice(1).find(Boolean) ?? '', 1) - 1;
    const flags = FLAGS[client];
    if (!flags || (found.index < (searchedUntil[client] ?? 0) && !flags.source.startsWith('^'))) continue;
    const words = matchAt(ARGUMENTS, text, endOf(found))?.[0] ?? '';
    searchedUntil[client] = endOf(found) + words.length - 200;
    for (const flag of matches(flags, words)) {
      const value = valueAt(text, endOf(found) + endOf(flag));
      if (!value || isPlaceholder(value.text) || isPath(value.text) || PORTS.test(value.text)) continue;
      if (/^--?[a-z-]+$/i.test(value.text) || (/^[`'"]/.test(value.text) && value.text.length < 4)) continue;
      // Oracle's clients take the database after the password.
      const database = flag[0].endsWith('/') ? value.text.lastIndexOf('@') : -1;
      yield database > 0 ? [value.span[0], value.span[0] + database] : value.span;
    }
  }
}

const READS_SECRET = anyOf([
  /--(?:password-stdin|with-token|passphrase-fd|stdin-?pass)|\bsudo (?:-\w{1,4} )?-\w{0,3}S|\bch?passwd|\bpasswd\b|\bhtpasswd -\w{0,3}i/,
  /\bsecrets? (?:set|put|create|versions add)\b|\b(?:vercel env add|kinit|cryptsetup|smbpasswd|vault login|pass insert)\b|\bsu(?: |$)/,
]);
const READER = new RegExp(READS_SECRET, 'm');
const WRITER = /\b(?:echo(?: -[ne]{1,2})?|printf(?: ["']?%s(?:\\n)?["']?)?) +|<<< ?/g;
const PIPED =
  /["']? ?(?:\| ?((?:(?!&&|; )[^\n|]){1,300})|>>? ?\S{0,200}(?:pass(?:word|wd)?|secret|token)(?:\.txt)?(?!\S))/y;

export function* findPiped(text: string): Generator<Span> {
  for (const writer of matches(WRITER, text)) {
    const at = endOf(writer);
    const value = valueAt(text, at);
    if (!value) continue;
    const [start, end] = value.isQuoted
      ? value.span
      : [at, at + (/^.*?(?=\|(?:sudo|docker|chpasswd|passwd)|$)/.exec(value.text)?.[0].length ?? 0)];
    const piped = matchAt(PIPED, text, end);
    const command = writer[0].startsWith('<')
      ? /[^\n|]*$/.exec(text.slice(Math.max(0, at - 150), at))?.[0]
      : piped?.[1];
    if (command === undefined ? !piped : !READER.test(command)) continue;
    const user = command?.includes('chpasswd') ? value.text.indexOf(':') + 1 : 0;
    if (!isPlaceholder(text.slice(start + user, end))) yield [start + user, end];
  }
}
