const MARK = '[redacted]';

// Every repetition is bounded or cannot restart inside itself, so the time stays linear on hostile lines.
// A token may also follow an escaped line break or a colour code, which end in a letter.
const TOKENS = new RegExp(
  `(?:(?<![A-Za-z0-9_-])|(?<=\\\\[nrt]|\\[[\\d;]{0,20}m))(?:${[
    /sk-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}/,
    /[srp]k_(?:live|test)_[A-Za-z0-9]{16,}/,
    /(?:gh[pousr]|npm|hf|gsk|whsec|r8|sbp|shpat|lin_api|do[por]_v1)_[A-Za-z0-9]{28,}/,
    /github_pat_\w{30,}/,
    /(?:glpat|pplx|xai|pypi|GOCSPX)-(?=[\w-]{0,60}[A-Z\d])[\w-]{20,}/,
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

// An excerpt can cut a key short, so the end line is optional.
const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:\s|\\[nr]){1,40}(?:[A-Za-z0-9+/=]{16,}|[A-Za-z-]{4,20}: [^\n\\]{1,80})){0,400}(?:[^-]{0,80}-----END [A-Z0-9 ]{1,50}-----)?/g;
const AUTHORIZATION = /(authorization\\?["']?[ \t]{0,8}[:=][ \t]{0,8}\\?["']?(?:bearer|basic|token) +)[\w.~+/=-]{6,}/gi;
const BEARER = /(\bbearer )(?=[\w.~+/-]{0,200}\d)[\w.~+/=-]{12,}/gi;
const URL_PASSWORD = /(:\/\/[^\s:/@]{0,200}:)(?![$<{[])[^\s/]{1,200}(?=@[\w[])/g;
const WEBHOOK = /(hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)[\w/-]{20,}/g;
const CURL_USER = /(\bcurl\b[^\n]{0,300}? (?:-u|--user)[ =]["']?[^\s:"']{1,100}:)(?![$<{[])[^\s"']+/g;
const MYSQL_PASSWORD = /(\bmysql(?:dump|admin)?\b[^\n]{0,300}? -p)(?![$<{[])\S+/g;

const SECRET_NAME =
  /passw(?:or)?d|passphrase|[_-]pass|[_-]pwd|secret(?:[_-]?key(?:_base)?)?|token|(?:api|access|private|auth|signing|encryption|account|master)[_-]?key|密码|密钥/
    .source;
const VALUE = /\\"[^"\\\n]{1,500}\\"|"(?:[^"\\\n]|\\.){1,500}"|'[^'\n]{1,500}'|[^\s"'`,;&，。；]{1,500}/.source;
const ASSIGNMENT = new RegExp(
  `(${SECRET_NAME})(\\\\?["']?[ \\t]{0,8}(?::=|=>|[:=：](?![=:]))[ \\t]{0,8}| is |是| )(${VALUE})`,
  'gi',
);

const PLACEHOLDER = /^(?:[$%<{[(*]|\.{3}|…|(?:true|false|null|none|nil|undefined|string|str|number|required)\W*$)/i;
const EXPRESSION = /^[!@&]?[A-Za-z_][\w$]*(?:[([<]|(?:\??\.|::|->)[A-Za-z_$])/;

/** Tells a literal secret from the code and prose that surround such names. */
function isSecret(name: string, separator: string, value: string, before: string, after: string): boolean {
  const quoted = /^\\?["']/.test(value);
  const bare = quoted ? value.replace(/^\\?["']|\\?["']$/g, '') : value;
  const isFlag = /(?:^|\s)--[\w-]*$/.test(before);
  // `NAME=value` with no spaces is how shells and .env files spell a literal.
  const isShellLiteral = separator === '=' && (isFlag || name === name.toUpperCase());
  if (PLACEHOLDER.test(bare)) return false;
  if (isShellLiteral) return bare.length >= 4 && !/^(process\.env|os\.(environ|getenv))/.test(bare);
  if (!quoted && EXPRESSION.test(bare)) return false;
  const isToken = /token/i.test(name);
  const mixed = /\d/.test(bare) && /[A-Za-z]/.test(bare) && !/\s/.test(bare) && bare.length >= (isToken ? 8 : 6);
  if (separator === ' ') return isFlag && !bare.startsWith('-') && (mixed || !isToken);
  if (separator === ' is ' || separator === '是') return mixed && /pass|密码/i.test(name);
  if (isToken || /^[_-]pass$/i.test(name)) return mixed;
  if (quoted) return bare.length >= 4 && (!/\s/.test(bare) || /phrase/i.test(name) || separator.includes('='));
  // A bare word is a variable when it repeats the name, as in `password=password`.
  if (/pass|pwd|secret|key/i.test(bare) && /^[A-Za-z_]+[)\]}]*$/.test(bare)) return false;
  const isPassword = /pass|pwd|密码/i.test(name);
  const isYamlLine = isPassword && separator === ': ' && /(^|\n)[ \t]*[\w-]*$/.test(before) && /^(\r?\n|$)/.test(after);
  return mixed || (isPassword && /^\d{4,}$/.test(bare)) || ((separator === '=' || isYamlLine) && bare.length >= 6);
}

/** Replaces credentials with `[redacted]`. Commit hashes, UUIDs and ordinary code pass unchanged. */
export function redact(text: string): string {
  let result = text.replace(PRIVATE_KEY, MARK).replace(TOKENS, MARK);
  for (const pattern of [AUTHORIZATION, BEARER, URL_PASSWORD, WEBHOOK, CURL_USER, MYSQL_PASSWORD]) {
    result = result.replace(pattern, `$1${MARK}`);
  }
  return redactAssignments(result);
}

function redactAssignments(text: string): string {
  let result = '';
  let copied = 0;
  ASSIGNMENT.lastIndex = 0;
  for (let found = ASSIGNMENT.exec(text); found; found = ASSIGNMENT.exec(text)) {
    const [, name = '', separator = '', value = ''] = found;
    const valueStart = found.index + name.length + separator.length;
    const before = text.slice(Math.max(0, found.index - 40), found.index);
    if (isSecret(name, separator, value, before, text.slice(ASSIGNMENT.lastIndex, ASSIGNMENT.lastIndex + 2))) {
      const quote = /^\\?["']/.exec(value)?.[0] ?? '';
      result += `${text.slice(copied, valueStart)}${quote}${MARK}${quote}`;
      copied = valueStart + value.length;
    } else {
      // The harmless value may itself begin an assignment, as in "the secret password=...".
      ASSIGNMENT.lastIndex = valueStart;
    }
  }
  return result + text.slice(copied);
}

/** Redacts every string in a JSON value, judging a field's text together with its name. */
export function redactJson<Value>(value: Value): Value {
  return JSON.parse(JSON.stringify(value), (key, field: unknown) => {
    if (typeof field !== 'string') return field;
    const probe = `${key}: ${JSON.stringify(field.slice(0, 200))}`;
    return redactAssignments(probe) === `${key}: "${MARK}"` ? MARK : redact(field);
  });
}
