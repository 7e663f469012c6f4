/** Why a fix needs a person's word before any agent is told of it. */
export type Risk = "deletes" | "forces" | "skips a check" | "downloads" | "came from tool output" | "is unfamiliar";

const RISKS: readonly (readonly [Risk, RegExp])[] = [
  [
    "deletes",
    /(?<![\w-])(?:rm|rmdir|del|unlink|shred|rimraf|truncate|p?kill(?:all)?|clean|clear|wipe|prune|purge|drop(?:db)?|destroy|delete|remove|uninstall|reset|restore)(?![\w])|--?(?:delete|prune|clean|rm)\b(?!\S*=false)|\bbranch -d\b|\bcheckout (?:--|\.)(?!\w)|\bdown\b.* (?:-v|--volumes)|--mirror/i,
  ],
  [
    "forces",
    /\b(?:sudo|doas|chmod|chown|force|overwrite)|(?<![\w-])-[a-z]?f[a-z]?\b|--(?:hard|yes|privileged|break-system|legacy-peer|admin|accept-data|assume-yes|theirs|ours)|auto-?approve|no-?confirm|(?<![\w-])(?:-y|su|-X ?(?:theirs|ours))\b|\bpush\b.* \+\w|\b(?:jest|vitest)\b.* -u\b|--update-?snap/i,
  ],
  ["forces", /\b(?:checkout|switch|branch)\b.* -[BCM]\b/],
  // Whatever is switched off may be a check, unless it is known to be a convenience or a danger.
  [
    "skips a check",
    /--no-(?!edit|pager|colou?r|interactive|daemon|cache|progress|capture|watch|default-features|ff)\w|(?<!(?:delete|colou?r|pager|watch|cache|interactive|daemon|progress)[\w-]*)=(?:off|false|no|none)\b/i,
  ],
  [
    "skips a check",
    /no[-_]?(?:verify|check|gpg|sandbox|hooks?|audit|strict|frozen|ssl)|skip|bypass|insecure|unsafe|dangerous|disable|--(?:ignore|allow|trust|deselect|exclude|cap-lints)|_ALLOW|-A ?warnings|-Wno-|\b(?:HUSKY|LEFTHOOK|\w*VERIFY\w*|\w*TLS\w*|\w*sign)=(?:0|false)|hooksPath|\bcommit\b.* -[a-z]?n[a-z]?\b|\bcurl\b.* -[a-z]*k[a-z]*\b|\bgradlew?\b.* -x\b|\bmake\b.* -[ik]\b|\|\| true/i,
  ],
  [
    "downloads",
    /\b(?:curl|wget|iwr|irm|p?npx|bunx?(?= x\b)|bunx|uvx|pipx|pkgx|dnx|dlx|nix(?:-shell)?|clone|download|fetch|upgrade)\b|\b(?:npm (?:exec|x)|tool run|(?:docker|podman) run)\b|\w@(?:latest|v?\d)|\b(?:npm|jsr):|\b(?:https?|ftp|git|ssh):\/\/|\b(?:docker|git) pull\b|(?<!\bgit )\b(?:install|add|get|i)(?: -\S+)* (?!-|and\b|first\b|before\b)[\w@]|--with\b/i,
  ],
];

/** What a command, or advice that names one, would put at risk. Restoring a project's own dependencies is no risk. */
export function riskOf(text: string): Risk | undefined {
  // To these programs `-f` names a file.
  const plain = text
    .replace(/\b(make|compose|mvn|docker build)( \w+)? -f /g, "$1$2 ")
    .replace(/ -r \S*requirements\S*| -e \.\S*|\b(?:dotnet|nuget) restore\b/g, "");
  return RISKS.find(([, sign]) => sign.test(plain))?.[0];
}
