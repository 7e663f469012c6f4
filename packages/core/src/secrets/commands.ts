import { isPlaceholder, MASK } from "./values.js";

const VALUE = String.raw`(\\"[^"\n]{1,999}\\"|"(?:[^"\\\n]|\\.){1,999}"|'[^'\n]{1,999}'|(?!-)[^\s"'\x60]{1,9999})`;
const GAP = String.raw`(?:[ \t]|\\\r?\n){1,40}`;
const WORD = String.raw`[^\s-]\S{0,200}${GAP}`;
/** What is left of one command. Nothing follows the repeat, so it never backtracks. */
const REST = String.raw`(?:"[^"\n]{0,999}"|'[^'\n]{0,999}'|\\\r?\n|[^\n;&|\x60]){0,4000}`;

/** A short flag takes its value with or without a gap. */
const flag = (letters: string): string => String.raw`\s-[${letters}](?:=|${GAP})?`;
const attached = (letter: string): string => String.raw`\s-${letter}`;
const afterUser = (flags: string, mark: string): string =>
  String.raw`\s(?:${flags})(?:=|${GAP})?["']?[^\s${mark}]{0,100}${mark}(?!//)`;

/**
 * Commands that take a password where no name says so, and what stands just before it.
 * `^` is the end of the command's name.
 */
const PASSWORD_PLACES: readonly (readonly [command: string, before: string])[] = [
  ["mysql[a-z]{0,8}|mariadb|7z[az]?|(?:un)?rar", attached("p")],
  ["(?:redis|valkey|keydb)-(?:cli|benchmark|server)", String.raw`(?:\s-a|\sAUTH)${GAP}`],
  ["mongo(?:sh|dump|restore|export|import)?|cqlsh|cypher-shell|influx", flag("p")],
  ["(?:docker|podman|buildah|nerdctl|skopeo|oras|registry|acr|az|oc|cf) login", flag("p")],
  ["sqlcmd|bcp|[io]sql|(?:un)?zip|mosquitto_[ps]ub|ipmitool", flag("P")],
  ["ldap[a-z]{3,7}", flag("w")],
  ["sshpass", `^${GAP}-p(?:${GAP})?`],
  ["ssh-keygen", `\\s-[NP]${GAP}`],
  ["curl", afterUser("-[a-zA-Z]{0,5}[uU]|--(?:proxy-)?user", ":")],
  ["https?|xh", afterUser("-a|--auth", ":")],
  ["smbclient|rpcclient", afterUser("-U|--user", "%")],
  ["sqlplus|expdp|impdp", String.raw`^${GAP}(?:-\w{1,9} )?\w{1,60}/`],
  ["openssl", String.raw`\s(?:["']?pass:|-k${GAP})`],
  ["keytool|jarsigner", String.raw`\s-[a-z]{0,4}(?:store|key)pass${GAP}`],
  ["htpasswd", `^${GAP}-(?=[a-zA-Z]{0,5}b)(?:[a-zA-Z]{0,5}n[a-zA-Z]{0,5}${GAP}|[a-zA-Z]{1,6}${GAP}${WORD})${WORD}`],
  ["rabbitmqctl (?:add_user|change_password)", `^${GAP}${WORD}`],
  ["gh secret set", String.raw`\s(?:-b|--body)(?:=|${GAP})`],
  ["vault login|ConvertTo-SecureString", `^${GAP}(?:-String )?`],
  [
    "config(?:ure)? set",
    String.raw`^${GAP}\S{0,200}(?:password|secret|[tT]oken|(?:access|api)[_-]?key|_auth)["']?${GAP}`,
  ],
];

/** A word, and not the end of a path's name or of a flag. */
const named = (command: string): string => String.raw`(?<![\w-])(?:${command})(?:\.exe)?(?=[ \t])`;

let anyCommand: RegExp | undefined;
const compiled = new Map<string, [command: RegExp, secret: RegExp]>();

/** Masks the passwords that well-known programs take by a short flag or by position. */
export function maskCommands(text: string): string {
  anyCommand ??= new RegExp(named(PASSWORD_PLACES.map(([command]) => `(${command})`).join("|")), "g");
  const present = new Set<number>();
  for (const found of text.matchAll(anyCommand)) present.add(found.findIndex((group, i) => i > 0 && group) - 1);

  let masked = text;
  for (const [command, before] of PASSWORD_PLACES.filter((_, i) => present.has(i))) {
    // Most texts name none of these programs, so each pattern is built when it is first needed.
    const patterns = compiled.get(command) ?? [
      new RegExp(`(${named(command)})(${REST})`, "g"),
      new RegExp(`(${before})${VALUE}`, "g"),
    ];
    compiled.set(command, patterns);
    masked = masked.replace(patterns[0], (_, name: string, rest: string) => name + rest.replace(patterns[1], hide));
  }
  return masked;
}

function hide(whole: string, before: string, value: string): string {
  const quote = /^\\?["']/.exec(value)?.[0] ?? "";
  const secret = quote ? value.slice(quote.length, -quote.length) : value;
  // `docker run --name mysql -p3306:3306` publishes a port.
  const isPort = /^[\d.]{2,15}(?::\d{2,5}){1,2}$/.test(secret);
  return isPort || isPlaceholder(secret, quote !== "") ? whole : before + quote + MASK + quote;
}
