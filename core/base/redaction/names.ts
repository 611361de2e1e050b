// What a name says about the value beside it.

/**
 * From the most telling to the least. Any literal is a `password` or a `secret`. A `token` may also be a count or a
 * parser's word, so it must look like a password. A `key` is usually no secret, so it must look generated.
 */
export type Kind = 'password' | 'secret' | 'token' | 'key';

/** In Chinese, Japanese, Korean, Thai and Russian, and the larger languages that are written in Latin letters. */
export const FOREIGN_PASSWORD =
  /密[码碼]|口令|パスワード|暗証番号|비밀 ?번호|비번|암호(?!화)|패스워드|รหัสผ่าน|парол[ьяюеи]м?|passwort|kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|lösenord|şifre|mật khẩu/
    .source;
export const FOREIGN_SECRET =
  /[密秘][钥鑰]|令牌|トークン|シークレット|キー|토큰|시크릿|токен|секрет|ключ|schlüssel|clave/.source;

const PASSWORD =
  /pass_?(?:w(?:or)?d|phrase|code)|(?:(?<![a-z])(?:db|pg|my?sql|root|admin|user|ssh|smtp|ftp|mail|redis|store|key|require|bind|wifi|sudo)?)(?:pass|pwd|pw|pswd|psw)(?![a-z])|masterauth|(?<![a-z])psk/
    .source;
const SECRET =
  /secret(?:_?key(?:_base)?)?|(?:api|app|access|private|priv|auth|signing|encryption|account|master|license|subscription|shared)_?key/
    .source;
const TOKEN = /token|credentials?|(?<![a-z])creds/.source;
const KEY = /(?<![a-z])(?:key|auth|sig|salt|pat)|signature|cookie/.source;
/** The last telling word of a name, and the words after it. */
const TELLING = new RegExp(
  `^(.*?)(?:(${PASSWORD}|${FOREIGN_PASSWORD})|(${SECRET})|(${TOKEN}|${FOREIGN_SECRET})|(${KEY}))\\d{0,2}((?:_[a-z\\d]+)*)_*$`,
);

/** After the telling word, these only say which secret it is. */
const WHICH =
  /^(?:_(?:prod(?:uction)?|dev(?:elopment)?|stag(?:e|ing)|test|qa|uat|local|live|read|only|readonly|write|r[ow]|admin|root|user|old|new|value|plain(?:text)?|raw|b64|base64|data|primary|secondary|replica|backup|\d+))*$/;
/** And these say that the value is about the secret. */
const ABOUT =
  /_(?:file(?:name)?|path|dir|ur[li]|endpoint|ids?|arn|name|ref|len(?:gth)?|min|max|size|count|limit|budget|usage|types?|field|label|policy|expir\w+|ttl|timeout|at|version|header|prefix|env|var|error|message|hint|regexp?|pattern|hash|sha\d*|fingerprint|alg\w*|method|mode|address|stdin|command|cmd)(?:_|$)/;
const PUBLIC_KEY =
  /(?:pub(?:lic|lishable)?|cache|primary|foreign|idempotency|partition|sort|object|host|gpg|site|s3)_?$/;

export function kindOf(name: string): Kind | undefined {
  const words = name
    .replace(/([a-z\d])([A-Z])|([A-Z])([A-Z][a-z])/g, '$1$3_$2$4')
    .replace(/[.-]+/g, '_')
    .toLowerCase();
  const [, head = '', password, secret, token, key, tail = ''] = TELLING.exec(words) ?? [];
  if (ABOUT.test(tail) || !(password ?? secret ?? token ?? key)) return undefined;
  if (!WHICH.test(tail)) {
    // AUTH_TOKEN and SECRET_ACCESS_KEY are named by their ends.
    const later = kindOf(tail);
    if (later && later !== 'key') return later;
    return key ? (PUBLIC_KEY.test(head) ? undefined : 'key') : 'token';
  }
  if (key) return PUBLIC_KEY.test(head) ? undefined : 'key';
  // A count of tokens, or a place in a list.
  if (token) return /(?:max|min|num|total|page|continuation|[be]os|pad)_?$/.test(head) ? 'key' : 'token';
  return password ? 'password' : 'secret';
}
