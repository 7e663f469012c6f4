// Styles travel as marks made of Unicode noncharacters. `render` strips every real control character before it turns
// the marks into colour, so text from a file can never send the terminal an escape code.
// Each process draws its own opening mark, so a file cannot forge one either, to hide a line for instance.
const OPEN = String.fromCharCode(...Array.from({ length: 8 }, () => 0xfdd2 + Math.floor(Math.random() * 30)));
const MARK = new RegExp(String.raw`${OPEN}(\d{1,2})\uFDD1`, "g");
// biome-ignore lint/suspicious/noControlCharactersInRegex: an escape code starts with one.
const ESCAPE_CODE = /\u001B\[(\d{1,2})m/g;
const CONTROL = /(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu;

const styled =
  (open: number, close: number) =>
  (text: string): string =>
    `${OPEN}${open}\uFDD1${text}${OPEN}${close}\uFDD1`;

export const bold = styled(1, 22);
export const dim = styled(2, 22);
export const red = styled(31, 39);
export const green = styled(32, 39);
export const yellow = styled(33, 39);
export const cyan = styled(36, 39);

/** Everything that reaches the terminal goes through here. */
export function render(text: string, color: boolean): string {
  const safe = text.replaceAll("\r\n", "\n").replace(CONTROL, "\uFFFD");
  return safe.replace(MARK, color ? "\u001B[$1m" : "");
}

/** Applies a function that understands escape codes to marked text. After `render`, the only such codes are ours. */
export function throughAnsi(text: string, change: (ansi: string) => string): string {
  return change(render(text, true)).replace(ESCAPE_CODE, `${OPEN}$1\uFDD1`);
}

export function usesColor(stream: { isTTY?: boolean }, env: NodeJS.ProcessEnv): boolean {
  if (env.NO_COLOR) return false;
  if (env.FORCE_COLOR) return env.FORCE_COLOR !== "0";
  return stream.isTTY === true && env.TERM !== "dumb";
}
