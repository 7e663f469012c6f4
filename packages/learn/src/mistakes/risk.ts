/** Why a fix needs a person's word before any agent is told of it. */
export type Risk = "deletes" | "forces" | "skips a check" | "downloads" | "came from tool output" | "is unfamiliar";

const RISKS: readonly (readonly [Risk, RegExp])[] = [
  [
    "deletes",
    /(?<![\w-])(?:rm|rmdir|del|unlink|shred|rimraf|truncate|p?kill(?:all)?|clean|prune|purge|drop(?:db)?|destroy|delete|remove|uninstall|reset|restore)(?![\w])|--?(?:delete|prune|clean|rm)\b(?!\S*=false)|\bbranch -d\b|\bcheckout (?:--|\.)(?!\w)/i,
  ],
  [
    "forces",
    /\b(?:sudo|doas|chmod|chown|force|overwrite)|(?<![\w-])-[a-z]?f[a-z]?\b|--(?:hard|yes|privileged|break-system|legacy-peer|admin|accept-data)|\bpush\b.* \+\w/i,
  ],
  [
    "skips a check",
    /no[-_]?(?:verify|check|gpg|sandbox|hooks?|audit|strict|frozen|ssl)|skip|bypass|insecure|unsafe|dangerous|disable|--(?:ignore|allow|trust)|\b(?:HUSKY|LEFTHOOK|\w*VERIFY\w*|\w*TLS\w*|\w*sign)=(?:0|false)|hooksPath|\bcommit\b.* -n\b|\bcurl\b.* -k\b|\|\| true/i,
  ],
  [
    "downloads",
    /\b(?:curl|wget|iwr|npx|bunx|uvx|pipx|dlx|clone|download)\b|\b(?:https?|ftp|git|ssh):\/\/|\b(?:docker|git) pull\b|(?<!\bgit )\b(?:install|add|get|i)(?: -\S+)* (?!-|and\b|first\b|before\b)[\w@]|--with\b/i,
  ],
];

/** What a command, or advice that names one, would put at risk. Restoring a project's own dependencies is no risk. */
export function riskOf(text: string): Risk | undefined {
  const plain = text.replace(/ -r \S*requirements\S*| -e \.\S*/g, "");
  return RISKS.find(([, sign]) => sign.test(plain))?.[0];
}
