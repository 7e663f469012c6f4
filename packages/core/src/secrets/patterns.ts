// Scanning must stay linear: a repeat that can still fail at its end is short, or cannot run into its own prefix.
// Every counted repeat has an upper bound, because V8 runs out of stack on an open one over megabytes.

/** Credentials whose prefix ends no ordinary word, so they count wherever they stand. */
export const TOKEN_SHAPES: readonly RegExp[] = [
  /(?:AKIA|ASIA|AGPA|AIDA|AROA|AIPA|ANPA|ANVA|ABIA|ACCA|A3T[A-Z0-9])(?<![A-Z]{6})[A-Z0-9]{16}(?![A-Z0-9])/,
  /gh[pousr]_[A-Za-z0-9]{20}\w*/,
  /github_pat_\w{22,9999}/,
  /gl(?:pat|ptt|rt|dt|oas|cbt|soat)-[\w-]{20,9999}(?:\.[\w-]+){0,2}/,
  /xox[abeoprs]-[A-Za-z0-9-]{10,9999}/,
  /xapp-\d-[A-Za-z0-9-]{10,9999}/,
  /sk-(?:ant-[a-z]{3,5}\d\d|svcacct|or-v1)-[\w-]{20,9999}/,
  /sk-(?:proj|admin)-[\w-]{100,9999}/,
  /whsec_[A-Za-z0-9+/]{24,9999}/,
  /AIza[\w-]{35}/,
  /ya29\.[\w-]{20,9999}/,
  /GOCSPX-[\w-]{20,9999}/,
  /npm_[A-Za-z0-9]{36,9999}/,
  /pypi-AgE[\w-]{40,9999}/,
  /hf_[A-Za-z0-9]{30,9999}/,
  /gsk_[A-Za-z0-9]{40,9999}/,
  /xai-[A-Za-z0-9]{40,9999}/,
  /SG\.[\w-]{16,200}\.[\w-]{16,9999}/,
  /shp(?:at|ca|pa|ss)_[A-Za-z0-9]{32,9999}/,
  /lin_api_\w{32,9999}/,
  /ntn_\d{11}[A-Za-z0-9]{35,9999}/,
  /ops_ey[\w+/=-]{40,9999}/,
  /do[opr]_v1_[a-f0-9]{64}/,
  /dckr_(?:pat|oat)_[\w-]{20,9999}/,
  /dapi[A-Fa-f0-9]{32}(?:-\d)?/,
  /figd_[\w-]{40,9999}/,
  /glc_[A-Za-z0-9+/]{32,9999}={0,2}/,
  /glsa_[A-Za-z0-9]{32}_[A-Fa-f0-9]{8}/,
  /vc[piark]_[A-Za-z0-9]{20,9999}/,
  /hv[sbr]\.[\w-]{24,9999}/,
  /sbp_[a-f0-9]{40}/,
  /AGE-SECRET-KEY-1[A-Z0-9]{58}/,
];

/** These count only where a word starts, because `task-` and `disk_` end the same way. */
export const WORD_START_SHAPES: readonly RegExp[] = [
  /sk-(?:ant|proj|admin|or)-[\w-]{20,9999}/,
  /sk-[A-Za-z0-9]{20,9999}/,
  /[sr]k_(?:live|test)_[A-Za-z0-9]{16,9999}/,
  /eyJ(?:(?![_-]eyJ)[\w-]){8,1000}\.eyJ[\w-]{8,9999}\.[\w-]{8,9999}/,
];

/** Every shape in the two lists above is at least this long. */
export const SHORTEST_TOKEN = /[\w.+/=-]{15}/;

/** Also after the letter or digit that ends `\n`, `%3D` or a colour code. */
export const WORD_START = /(?<=^|[^A-Za-z0-9]|\\[nrt]|%[\dA-Fa-f]{2}|\[[\d;]{1,20}m)/;

/** In each of these, the first group is kept and what follows it is the secret. */
export const LABELLED_SHAPES: readonly RegExp[] = [
  /(:\/\/)[^\s:/@[]+(?=:x-oauth-basic@)/g,
  /(:\/\/[^\s:/]{0,256}:)(?![$<{*]|%[A-Z_]+%|%[s(]|x-oauth-basic@)[^\s/]+(?=@[\w[])/g,
  /(:\/\/)(?=[A-Za-z]{0,30}\d)[A-Za-z0-9]{32,9999}(?=@\w)/g,
  /(hooks\.slack\.com\/(?:services|workflows|triggers)\/)[\w/]{20,9999}/gi,
  /(discord(?:app)?\.com\/api\/webhooks\/)\d+\/[\w-]{20,9999}/g,
  /([?&](?:sig|X-Amz-Signature|X-Goog-Signature)=)[\w%+/=-]{32,9999}/g,
  /(\bAuthorization\\?["']?[ \t]{0,4}[:=][ \t]{0,4}\\?["']?(?:Bearer|Basic|Token) )[\w.~+/-]{8,9999}=*/gi,
  /(\bBearer )(?=[\w.~+/-]{0,100}\d)[\w.~+/-]{20,9999}=*/g,
  /(<(?:password|passphrase|secret|token|apiKey)>)(?![$[{])[^\s<]{4,9999}(?=<\/)/gi,
  /(\b(?:(?:with|encrypted|login|(?:user|role) \S{1,80}) password|identified (?:with \w{1,40} )?by(?: password)?|set password(?: for \S{1,80})? ?=) {1,4}E?\\?["'])(?![$<{%[])(?:[^'"\\\n]|''|\\(?!["'])){1,999}/gi,
  /(\bPASSWORD(?: {1,4}|\()')(?![$<{%[])(?:[^'\n]|''){1,999}(?=')/g,
  /(\bIDENTIFIED BY )(?!PASSWORD|RANDOM)\w[^\s;"'`]{3,999}/g,
  /(\b(?:echo(?: -n)?|printf(?: ["']?%s(?:\\n)?["']?)?) ["']?)(?![$<{%[-])[^\n"'|]{3,200}?(?=["']? ?\| ?(?:sudo -k?S|(?:sudo )?chpasswd|[^\n|]{0,200}--(?:password-stdin|with-token)))/g,
  /(["'](?:Set-)?Cookie: )(?![$<{])[\w.-]{1,60}=(?![$<{])[^\n"']{8,9999}/gi,
];

/** A quick test: text without one of these words, in any letter case, cannot match LABELLED_SHAPES. */
export const LABEL_CUES: readonly string[] =
  "://,.com/,?sig,&sig,-signature=,authorization,bearer ,</,password,identified,|,cookie: ".split(",");

/** A PEM private key, to its end line or, when that was cut off, to the end of its Base64. */
export const PRIVATE_KEY =
  /-----BEGIN ?[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----(?:(?:(?!-----)[\s\S]){0,20000}-----END ?[A-Z0-9 ]{0,40}-----|(?:(?:[\s>]|\\[nr]){1,40}[A-Za-z0-9+/=]{16,9999}){1,500})/g;

/** The word of a name that says "this holds a secret", the rest of that name, then `=`, `:`, `is` or a space. */
export const SECRET_NAME =
  /(passw(?:or)?d|passphrase|pwd|[_-]pass(?![a-z])|requirepass|_pw(?!d)|secret|token|credentials?|(?:api|access|private|secret|signing|encryption|account|master|license)[_ -]?key|_auth|_key)((?:(?![_-]?(?:passw|secret|token|(?:api|access)[_-]?key)|_key|_pass|_pwd)[\w-]){0,30})(?![\w-])((?:\\?["'`])?\]?\*{0,2}[ \t]{0,20}(?::=|=>|=(?!=)|:)(?:\*\*(?= ))?[ \t]{0,20}`?|(?:(?: (?:for|of|on|to)(?: [\w.@-]{1,30}){1,3}?)? (?:is|was|should be)(?: now| actually)?:?| to)? `?)/gi;

/** A quick test: text without one of these words, in any letter case, cannot match SECRET_NAME. */
export const NAME_CUES: readonly string[] = "pass pw secret token credential key _auth".split(" ");
