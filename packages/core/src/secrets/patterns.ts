/** Credentials that their shape gives away. A repeat is bounded or anchored, so that scanning stays linear. */
export const TOKEN_SHAPES: readonly RegExp[] = [
  /(?:AKIA|ASIA|AGPA|AIDA|AROA|AIPA|ANPA|ANVA|ABIA|ACCA|A3T[A-Z0-9])[A-Z0-9]{16}\b/,
  /gh[pousr]_[A-Za-z0-9]{20,}/,
  /github_pat_\w{22,}/,
  /gl(?:pat|ptt|rt|dt|oas|cbt|soat)-[\w.-]{19,}[\w-]/,
  /xox[abeoprs]-[A-Za-z0-9-]{10,}/,
  /xapp-\d-[A-Za-z0-9-]{10,}/,
  /sk-(?:ant|proj|svcacct|admin|or)-[\w-]{20,}/,
  /sk-[A-Za-z0-9]{20,}/,
  /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/,
  /whsec_[A-Za-z0-9+/]{24,}/,
  /AIza[\w-]{35}/,
  /ya29\.[\w-]{20,}/,
  /GOCSPX-[\w-]{20,}/,
  /npm_[A-Za-z0-9]{36,}/,
  /pypi-AgE[\w-]{40,}/,
  /hf_[A-Za-z0-9]{30,}/,
  /gsk_[A-Za-z0-9]{40,}/,
  /xai-[A-Za-z0-9]{40,}/,
  /SG\.[\w-]{16,}\.[\w-]{16,}/,
  /shp(?:at|ca|pa|ss)_[A-Za-z0-9]{32,}/,
  /lin_api_\w{32,}/,
  /ops_ey[\w+/=-]{40,}/,
  /do[opr]_v1_[a-f0-9]{64}/,
  /dckr_pat_[\w-]{20,}/,
  /hv[sbr]\.[\w-]{24,}/,
  /eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/,
];

/** In each of these, the first group is kept and what follows it is the secret. */
export const LABELLED_SHAPES: readonly RegExp[] = [
  /(:\/\/[^\s:/@]{0,200}:)(?![$<{%*])[^\s/]{1,200}(?=@[\w[])/g,
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/)[\w/]{20,}/g,
  /(discord(?:app)?\.com\/api\/webhooks\/)\d+\/[\w-]{20,}/g,
  /(\bAuthorization["']?[ \t]{0,4}[:=][ \t]{0,4}["']?(?:Bearer|Basic|Token) )[\w.~+/-]{8,}=*/gi,
  /(\bBearer )(?=[\w.~+/-]{0,100}\d)[\w.~+/-]{20,}=*/g,
  /(\bcurl\b[^\n]{0,300}? (?:-u|--user) ["']?[^\s:]{1,100}:)(?![$<{])[^\s"']+/g,
];

/** A PEM private key, to its end line or, when that was cut off, to the end of its Base64. */
export const PRIVATE_KEY =
  /-----BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\s\S]){0,20000}-----END [A-Z0-9 ]{0,40}-----|(?:(?:\s|\\n){1,40}[A-Za-z0-9+/=]{16,}){1,500})/g;

/** The end of a name that says "this holds a secret", then `=`, `:` or a space, then the value. */
export const ASSIGNMENT =
  /(passw(?:or)?d|passphrase|pwd|[_-]pass|secret|token|credentials?|(?:api|access|private|secret|signing|encryption|account|master|license)[_-]?key(?:[_-]base)?|_auth|_key)(\\?["'`]?\*{0,2}[ \t]{0,20}(?::=|=>|=(?!=)|:)(?:\*\*(?= ))?[ \t]{0,20}`?| )("[^"\n]{1,4096}"|'[^'\n]{1,4096}'|\\"[^"\n]{1,4096}\\"|(?=([^\s"'`]{1,4096})))/gi;
