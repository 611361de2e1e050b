const MARK = '[redacted]';

// Every repetition is bounded or cannot restart inside itself, so the time stays linear on hostile lines.
// A token may also follow an escaped line break or a colour code, which end in a letter.
const TOKENS = new RegExp(
  `(?:(?<![A-Za-z0-9_-])|(?<=\\\\[nrt]|\\[[\\d;]{0,20}m))(?:${[
    /sk-(?!\d{1,6}(?:-[a-z]+){2})(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}/,
    /[srp]k_(?:live|test)_[A-Za-z0-9]{16,}/,
    /(?:gh[pousr]|npm|hf|gsk|whsec|r8|sbp|shpat|lin_api|do[por]_v1)_[A-Za-z0-9]{28,}/,
    /(?:github_pat|dckr_pat|sb_secret)_[\w-]{24,}/,
    /hvs\.[\w-]{24,}/,
    /AGE-SECRET-KEY-1[A-Z0-9]{30,}/,
    /(?:glpat|pplx|xai|tvly|pypi|GOCSPX)-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}/,
    /x(?:ox[abeprs]|app)-[A-Za-z0-9-]{10,}/,
    /(?:AKIA|ASIA)[A-Z0-9]{16}\b/,
    /LTAI[A-Za-z0-9]{12,20}\b/,
    /AKID[A-Za-z0-9]{32}\b/,
    /AIza[\w-]{35}/,
    /ya29\.[\w-]{20,}/,
    /SG\.[\w-]{16,64}\.[\w-]{16,}/,
    /eyJ[\w-]{8,4096}\.[\w-]{8,16384}\.[\w-]*/,
  ]
    .map((pattern) => pattern.source)
    .join('|')})`,
  'g',
);

// An excerpt can cut a key short, so the end line is optional. A listing, a diff or code puts marks between its lines.
const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:[\s"'+,>#|→-]|\\[nr]|\d{1,5}[\t→:|]){1,40}(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version|Comment): [^\n\\]{1,80})){1,400}(?:[^-]{0,80}-{5,6}END [A-Z0-9 ]{1,50}-----)?/g;

/** In each, the first group is what announces the secret, and stays. */
const ANNOUNCED = [
  /(authorization\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["']?(?:bearer|basic|token) +)(?!your[_-]|auth[a-z]+\b)[\w.~+/=-]{6,}/gi,
  /(\bbearer )(?!oauth)(?=[\w.~+/-]{0,200}\d)[\w.~+/=-]{12,}/gi,
  /(:\/\/[^\s:/@]{0,200}:)(?![$<{[]|\d+[?#])[^\s/]{1,200}(?=@[\w[])/g,
  /(:\/\/(?<!https?:\/\/)[^\s:/@]{0,200}:)(?![$<{[/\\]|\d+[/?#])[^\s@"']{1,200}(?=@[\w[])/g,
  /(:\/\/)(?=[\w-]{0,200}\d)[\w-]{20,200}(?=@\w)/g,
  /(\d{8}:)AA[\w-]{33}/g,
  /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{20,}/g,
  /(\bcurl\b[^\n]{0,300}? (?:-u|--user)[ =]["']?[^\s:"']{1,100}:)(?![$<{[])[^\s"']+/g,
  /(\b(?:mysql(?:dump|admin)?\b[^\n|;&]{0,300}? -p|sshpass -p ?|(?:docker|podman) login\b[^\n|;&]{0,300}? -p |redis-cli\b[^\n|;&]{0,300}? -a )["']?)(?![$<{[])[^\s"']+/g,
  /(\b(?:identified(?: with \w{1,40})? by|(?:with|login|encrypted) password) ')(?![$<{[%])[^'\n]{1,200}(?=')/gi,
  /(<(password|passphrase|secret|api_?key)>)(?![${[])[^<\n]{1,200}(?=<\/\2>)/gi,
];

const SECRET_NAME =
  /(?:passw(?:or)?d|passphrase|(?<![a-z])(?:pass|pwd)|secret(?:[_-]?key(?:_base)?)?|token|(?:api|access|private|auth|signing|encryption|account|master)[_-]?key)(?:_(?:prod|dev|staging|\d))?|密码|密钥/
    .source;
/** Takes in what closes a key, a type, and Markdown's marks. */
const SEPARATOR =
  /\\?["'`]?(?:\]|\*\*)?[ \t]{0,40}(?:: ?\w{1,20} = |:=|=>|[:=：](?![=:]))(?:\*\*)?[ \t]{0,40}`?| is:? `?|是 ?| /
    .source;
const VALUE = /\\"[^"\\\n]{1,500}\\"|"(?:[^"\\\n]|\\.){1,500}"|'[^'\n]{1,500}'|[^\s"'`,;&，。；]{1,500}/.source;
const ASSIGNMENT = new RegExp(`(${SECRET_NAME})(${SEPARATOR})(${VALUE})`, 'gi');
/** In a `.env` file these marks do not end a value. */
const REST_OF_VALUE = /(?:[,;&][^\s"'`,;&]{1,500}){0,20}/y;

const PLACEHOLDER =
  /^(?:[<{[]|\$(?:[{(]|\w+$)|%(?:[(sv]|\w+%)|\*+$|\.{3}|…|your[_-]|(?:true|false|null|none|nil|undefined|string|str|number|required)\W*$)/i;
const EXPRESSION = /^(?:[$(*]|[!@&]?[A-Za-z_][\w$]*(?:[([<]|(?:\??\.|::|->)[A-Za-z_$]))/;
const READS_SETTING = /^(?:[$(*]|process\.env|(?:os|self|this|settings|config)\.|[\w.]+\($)/;
const PATH = /^(?:~|\.{0,2}|[A-Z]:|https?:)[\\/][\w.#\\/-]+$/;
const TYPE = /^(?:Optional|[A-Z]\w*(?:Field|Str|String|Type))$/;
/** What a form says about a field, as in `errors.password = "Too short"`. */
const MESSAGE =
  /^(?:Too (?:short|long|weak|common)|(?:Invalid|Incorrect|Wrong|Missing|Confirm) (?:API )?(?:[Pp]assword|key|secret)|(?:Please e|E)nter (?:a|the|your) [\w ]+|(?:(?:Passwords?|API key|Secret|This field) (?:is (?:required|too)|must|cannot|do(?:es)? not)|Must (?:be|contain|have))\b[\w ,]*)[.!]?$/;
/** The digits in these do not make a word a password. */
const TECHNICAL = /u?int\d+|base(?:32|64)|sha-?\d+|md5|oauth\d|ed25519|x509|k8s|utf-?8|argon2|pbkdf2/gi;
const AFTER_FLAG = /^(?:flags?|options?|arguments?|parameters?|stdin|and|or|to|is|in|for|with|instead)\W*$|^(?:-|id=)/;

/** Words and names, however they are joined, are made of longer pieces than a generated key is. */
function looksRandom(text: string): boolean {
  const pieceLength = (run: string) => run.length / (run.match(/[A-Z]?[a-z]+|[A-Z]+|\d+/g)?.length ?? 1);
  if (/[\da-f]{32}/.test(text) || text.match(/[A-Za-z0-9]{13,}/g)?.some((run) => pieceLength(run) < 3.2)) return true;
  // Base64 may be cut into short runs by its own punctuation.
  return (text.match(/[a-z][A-Z]|[A-Z]\d/g)?.length ?? 0) >= 3 && /[a-z]/.test(text) && pieceLength(text) < 3;
}

interface Assignment {
  name: string;
  separator: string;
  value: string;
  before: string;
  after: string;
}

/** Tells a literal secret from the code and prose that surround such names. */
function isSecret({ name, separator, value, before, after }: Assignment): boolean {
  const quoted = /^\\?["']/.test(value);
  const bare = quoted ? value.replace(/^\\?["']|\\?["']$/g, '') : value;
  if (PLACEHOLDER.test(bare) || (PATH.test(bare) && !looksRandom(bare)) || before.endsWith('/etc/')) return false;
  // A label, or the code between two strings, as in `input("Password: ").strip("x")`.
  if (quoted && (bare === 'Password' || /^(?:\)[.,; ]|, | \+ )/.test(bare))) return false;
  if (quoted && MESSAGE.test(bare)) return false;
  const isFlag = /(?:^|\s)--[\w-]*$/.test(before);
  const isToken = /token/i.test(name);
  const hasDigit = /\d/.test(bare.replace(TECHNICAL, ''));
  const mixed = hasDigit && /[A-Za-z]/.test(bare) && !/\s/.test(bare) && bare.length >= (isToken ? 8 : 6);
  // `NAME=value` with no spaces is how shells and .env files spell a literal.
  if (separator === '=' && (isFlag || name === name.toUpperCase())) {
    return bare.length >= (isToken ? 6 : 4) && (quoted || !READS_SETTING.test(bare));
  }
  if (!quoted && (EXPRESSION.test(bare) || TYPE.test(bare))) return false;
  if (separator === ' ') return isFlag && !AFTER_FLAG.test(bare) && (mixed || !isToken);
  if (/^(?: is|是)/.test(separator)) return mixed && /pass[wp]|密码/i.test(name);
  // Test runners print `PASS: name`.
  if (/^pass$/i.test(name)) return mixed && (quoted || separator.includes('=') || /[_-]$/.test(before));
  if (isToken) return mixed;
  if (quoted) return bare.length >= 4 && (!/\s/.test(bare) || /phrase/i.test(name) || separator.includes('='));
  // A bare word is a variable when it repeats the name or is an argument, as in `connect(password=hashed)`.
  const isVariable = /pass|pwd|secret|key/i.test(bare) || /(?:\(|, )\w*$/.test(before);
  if (isVariable && /^[A-Za-z_]+[)\]}]*$/.test(bare)) return false;
  const isPassword = /pass|pwd|密码/i.test(name);
  const isYamlLine = isPassword && separator === ': ' && /(^|\n)[ \t]*[\w-]*$/.test(before) && /^(\r?\n|$)/.test(after);
  return mixed || (isPassword && /^\d{4,}$/.test(bare)) || ((separator === '=' || isYamlLine) && bare.length >= 6);
}

function redactAssignments(text: string): string {
  let result = '';
  let copied = 0;
  ASSIGNMENT.lastIndex = 0;
  for (let found = ASSIGNMENT.exec(text); found; found = ASSIGNMENT.exec(text)) {
    const [, name = '', separator = '', start = ''] = found;
    const valueStart = found.index + name.length + separator.length;
    const before = text.slice(Math.max(0, found.index - 40), found.index);
    const quote = /^\\?["']/.exec(start)?.[0] ?? '';
    const isEnvLine = !quote && separator === '=' && /(?:^|\n)[A-Z\d_]+$/.test(before + name);
    REST_OF_VALUE.lastIndex = ASSIGNMENT.lastIndex;
    const value = start + (isEnvLine ? (REST_OF_VALUE.exec(text)?.[0] ?? '') : '');
    const end = valueStart + value.length;
    if (isSecret({ name, separator, value, before, after: text.slice(end, end + 2) })) {
      result += `${text.slice(copied, valueStart)}${quote}${MARK}${quote}`;
      copied = end;
    }
    // A harmless value may itself begin an assignment, as in "the secret password=...".
    ASSIGNMENT.lastIndex = Math.max(copied, valueStart);
  }
  return result + text.slice(copied);
}

/** The rest of a name's line, and a value on the line below. */
const AFTER_NAME =
  /(?:pass|pwd|secret|token|key|auth|sig|credential|cookie|密|令牌).*(?:\s{1,40}(?:value:.*|["']?[\w+/.%=-]{20,}.*))?/gi;
const LONG_WORD = /(?<![\w+/.%-])[\w+/.%-]{19,}[\w+/%-]={0,2}/g;
const LOOSE_NAME =
  /(?:(?:(?<![a-z])|api|app)(?:key|auth|sig|pwd)|passw(?:or)?d|secret|token|authorization|signature|credentials?|密码|密钥|令牌)(?:[_-][a-z\d]{1,12}){0,2}(?:\W{1,12}(?:is|value|base64))?(?:是|\W{1,24})$|cookie: (?:[^\n]*; )?[\w.-]+=$/i;
const NOT_SECRET_NAME =
  /(?:pub(?:lic)?|cache|primary|foreign|idempotency|partition|object|host|gpg)[ _-]?key\W*$|[_-](?:id|hash|sha\d*|file|path|name|url)\W*$/i;
/** Only these make a secret of hexadecimal digits, which are otherwise a commit, a checksum or an id. */
const NAMES_HEX =
  /(?:_KEY\w*|(?:[Aa]pi|API) ?(?:[Kk]ey|KEY)|[Ss]ecret|SECRET\w*|[Tt]oken|TOKEN\w*)\W{0,3}(?:[:=]| is )\W{0,4}$/;

/** A generated key needs far less beside it than a password does: "my key is", `OPENAI_KEY=`, `setToken("`. */
function isGeneratedSecret(word: string, text: string, at: number): boolean {
  if (!looksRandom(word) || /\.[a-z]{1,4}$/.test(word)) return false;
  const before = text.slice(Math.max(0, at - 80), at).replace(/(?<=[a-z])Key/g, '_key');
  if (!LOOSE_NAME.test(before) || NOT_SECRET_NAME.test(before)) return false;
  return !/^(?:[a-z]+_)?[\da-f]+$/i.test(word) || NAMES_HEX.test(before);
}

/** Looks only at the text just after a name, since finding every long word costs more than all the other patterns. */
function redactGenerated(text: string): string {
  return text.replace(AFTER_NAME, (stretch: string, from: number) =>
    stretch.replace(LONG_WORD, (word: string, at: number) => (isGeneratedSecret(word, text, from + at) ? MARK : word)),
  );
}

// Most text has none of these words, and is spared the patterns that need one.
const MAY_ANNOUNCE =
  /authorization|bearer |:AA|:\/\/|slack|discord|curl|mysql|pass[wp ]|login|redis|identified|secret>|key>/i;

/** Replaces credentials with `[redacted]`. Commit hashes, UUIDs and ordinary code pass unchanged. */
export function redact(text: string): string {
  let result = text.replace(PRIVATE_KEY, MARK).replace(TOKENS, MARK);
  if (MAY_ANNOUNCE.test(result)) for (const pattern of ANNOUNCED) result = result.replace(pattern, `$1${MARK}`);
  return redactGenerated(redactAssignments(result));
}

/** Redacts every string and name in a JSON value, judging a field's text together with its name. */
export function redactJson<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (key, field: unknown) => {
    if (typeof field === 'object' && field && !Array.isArray(field)) {
      return Object.fromEntries(Object.entries(field).map(([name, inner]) => [redact(name), inner]));
    }
    if (typeof field !== 'string') return field;
    const probe = `${key}: ${JSON.stringify(field.slice(0, 200))}`;
    return redactAssignments(probe) === `${key}: "${MARK}"` ? MARK : redact(field);
  });
}
