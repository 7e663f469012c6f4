export const MASK = "[REDACTED]";

// The ellipsis is escaped because one wide character doubles the memory that a bundle's whole text takes.
const REFERENCE =
  /^(?:[$<{%([*]|\.{3}|\u2026|x{3,}$|your[-_]|(?:process|os|import\.meta)\.env|(?:secrets|env|this|self|config)\.)/i;
const NOT_A_VALUE =
  /^(?:true|false|null|none|nil|undefined|string|str|number|boolean|required|optional|await|new|include|omit|same-origin|inherit|enabled|disabled)$/i;
/** What follows a flag in a sentence about that flag. */
const PROSE =
  /^(?:flags?|options?|arguments?|parameters?|switch|value|with|without|when|will|would|which|that|then|from|instead|unless|only|here|because|since|before|after|must|should|does|takes|needs|sets|puts|leaks|shows|prints|prompts|asks|fails|works|first|again|password)[.,:;)]?$/;
const PATH =
  /^(?:\.{1,2}[/\\]|~\/|\/\.?[a-z]{3,20}\/|[A-Z]:\\|(?:https?|file):\/\/)|^[\w./-]{1,200}\.(?:json|pem|key|p12|pfx|ya?ml|txt|env|ini|toml|enc)$/;
const GENERATED = /^(?=.*[a-z])(?=.*[A-Z])(?=(?:\D*\d){3})[A-Za-z0-9+=]{16,}$/;
const CALL = /^[A-Za-z_][\w.]*[([]/;
const CODE_NAME = /^[A-Za-z_]+(?:\.[A-Za-z_]+)+$|^[A-Z]+(?:_[A-Z]+)+$/;
/** Words that a person typed as a name: `eos_token`, `nextToken`. */
const IDENTIFIER = /^_?[A-Za-z][a-z]{1,13}(?:[_.][a-z]{1,14}|[A-Z][a-z]{2,13}|Id){0,6}$/;
/** The last word of a longer name that is about a secret and does not hold it, as in `TOKEN_URL`. */
const ABOUT_A_SECRET =
  /^(?:file|filename|username|path|dir|ur[il]|endpoint|host|port|name|ids?|arn|ref|env|var|type|kind|mode|method|format|header|field|param|prefix|label|len|length|size|count|limit|budget|usage|min|max|ttl|timeout|age|lifetime|expiry|expires|expiration|in|at|days|hours|minutes|seconds|ms|policy|regex|pattern|algorithm|encryption|rounds|provider|helper|backend|store|manager|source|scopes?|issuer|audience|version|region|command|stdin|prompt|message|error|enabled|required)$/i;

/** A value that follows a secret-sounding name. */
export interface Assignment {
  /** The whole name, which ends in `keyword` and then `suffix`. */
  name: string;
  keyword: string;
  suffix: string;
  separator: string;
  value: string;
  quoted: boolean;
}

/** Whether this only stands where a secret would. */
export function isPlaceholder(value: string, quoted: boolean): boolean {
  return value.length < 4 || REFERENCE.test(value) || NOT_A_VALUE.test(value) || (!quoted && PROSE.test(value));
}

export function isSecret(assignment: Assignment): boolean {
  const { name, keyword, suffix, separator, value } = assignment;
  if (value.length < 4 || REFERENCE.test(value) || NOT_A_VALUE.test(value) || PATH.test(value)) return false;
  if (/^(?:old)?pwd$/i.test(name) && value.startsWith("/")) return false;
  if (ABOUT_A_SECRET.test(suffix.split(/[_-]|(?<=[a-z])(?=[A-Z])/).at(-1) ?? "") && !GENERATED.test(value))
    return false;
  // Most names that merely end in `_key` are about databases or caches.
  if (keyword.toLowerCase() === "_key") return looksRandom(value) && value.length >= 16 && !/[:/.]/.test(value);
  return /[:=]/.test(separator) ? isSetting(assignment) : isMentioned(assignment);
}

function looksRandom(value: string): boolean {
  return value.length >= 6 && /[a-z]/i.test(value) && /\d/.test(value) && !/\s/.test(value);
}

/** `--password x`, or "the password is x". */
function isMentioned({ name, keyword, suffix, separator, value, quoted }: Assignment): boolean {
  const isPassword = /pass|pwd/i.test(keyword);
  if (name.startsWith("-") && separator === " ") {
    if (/^--(?:no|ask)-/.test(name)) return false;
    return quoted || looksRandom(value) || (isPassword && suffix === "" && !/^-/.test(value) && !PROSE.test(value));
  }
  if (suffix !== "") return false;
  if (/^pass/i.test(keyword)) {
    const isStated = separator.trim().length > 1;
    // "Password bcrypt12" may be a subject, and "password 'reset'" a link's text.
    if (isStated && (quoted || /^\d{6,}$|\w[!@#$%^&*+]\w/.test(value))) return true;
    if (looksRandom(value) && !/^(?:sha|md|base|utf|argon|pbkdf|aes|scram)-?(?:sha-?)?\d/i.test(value))
      return !CALL.test(value);
  }
  // In a sentence, the word after "token" is more often a name, a file or a version.
  return GENERATED.test(value);
}

/** `NAME=x` or `name: x`. */
function isSetting({ name, keyword, suffix, separator, value, quoted }: Assignment): boolean {
  const isVariable = /^[A-Z][A-Z0-9_]*$/.test(name);
  const isPassword = /passw|passphrase|requirepass|pwd/i.test(keyword) || (isVariable && /_PASS|_PW/.test(keyword));
  // A person may choose any word for a password. A token is issued, and is no word.
  const mayBeAWord = isPassword || /secret|key/i.test(keyword) || (isVariable && separator === "=");
  if (suffix !== "" && !isVariable && !(isPassword && quoted) && !looksRandom(value)) return false;
  if (!isPassword && /^[\d_.]{1,9}$/.test(value)) return false;
  if (quoted) {
    const isMessage = separator !== "=" && /\s/.test(value) && value.toLowerCase().includes(keyword.toLowerCase());
    return !isMessage && (mayBeAWord || !IDENTIFIER.test(value));
  }
  if (CALL.test(value)) return false;
  // In a shell, nothing after `PASSWORD=` is the name of something else.
  if (isVariable && isPassword && separator === "=") return !/\.\w*(?:pass|pwd)\w*$/i.test(value);
  if (CODE_NAME.test(value)) return false;
  if (IDENTIFIER.test(value) && !isVariable) {
    const passesItOn = /(?:pass(?:word|wd|phrase)?|pwd?)$/i.test(value) || (!isPassword && /[_A-Z]/.test(value));
    return mayBeAWord && separator === "=" && !passesItOn;
  }
  // `token: rotate it monthly` is prose, while `token=ab-cd` and `DB_PASSWORD: abcd` are settings.
  return looksRandom(value) || separator === "=" || value.length >= 20 || (isVariable && name.includes("_"));
}
