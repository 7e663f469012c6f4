export function quoteForPosix(word: string): string {
  return isPlain(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`;
}

/** For `inEitherShell`, where a single quote would end the text that PowerShell skips. It takes curly ones for quotes too. */
export function doubleQuoteForPosix(word: string): string {
  const octal = (char: string): string =>
    [...new TextEncoder().encode(char)].map((byte) => `\\${byte.toString(8)}`).join("");
  const escaped = word.replace(/["$`\\]/g, "\\$&").replace(/['\u2018-\u201b]/g, (char) => `$(printf "${octal(char)}")`);
  return isPlain(word) ? word : `"${escaped}"`;
}

/** Always a string, and with no single quote, for `inEitherShell`. */
export function quoteForPowerShell(word: string): string {
  return `"${word.replace(/["$`\u201c-\u201e]/g, "`$&").replaceAll("'", () => "$([char]39)")}"`;
}

/**
 * One line for both sh and PowerShell. `\'` is a character to sh and a quote to PowerShell, so each takes the other's
 * part for a string. Neither part may hold a single quote, and the PowerShell part must exit.
 * Cursor pipes the payload into a line's first command on Windows, which `set` keeps in `$piped`. Elsewhere it gives
 * it to the last command, which is why sh's part is a function.
 */
export function inEitherShell(posixGroup: string, powershell: string): string {
  return String.raw`set piped -Description \' '; ${powershell}; '; run() ${posixGroup}; run \'`;
}

function isPlain(word: string): boolean {
  return /^[\w@%+=:,./-]+$/.test(word);
}
