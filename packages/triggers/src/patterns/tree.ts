import { LIMITS } from "@mem/core/internal";
import { needsUnicode } from "./syntax.js";

/** As much of a regex's structure as it takes to find its literals, bound its cost and search it without backtracking. */
export type Term =
  | { type: "char"; char: string }
  /** Any one of several characters: `.`, `\s` or a class. */
  | { type: "set"; source: string }
  | { type: "anchor"; source: string }
  | { type: "group"; branches: Term[][] }
  | { type: "look"; behind: boolean; negated: boolean; branches: Term[][] }
  | { type: "repeat"; min: number; max: number; term: Term };

const GROUP_START = /\((?:\?(?::|<?[=!]|<[^>]+>))?/y;
const CLASS = /\[(?:\\.|[^\\\]])*\]/sy;
const COUNT = /\{(\d+)(,?)(\d*)\}\??/y;
const CODE_ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4}))/y;
const CONTROLS: Readonly<Record<string, string>> = { n: "\n", r: "\r", t: "\t", f: "\f", v: "\v" };

/**
 * The branches of a valid pattern. It is `undefined` for rare syntax, such as a backreference: that pattern is then
 * never filtered out, and always runs under the time limit. A full regex parser would double the cost of the import.
 */
export function parsePattern(source: string): Term[][] | undefined {
  let at = 0;
  let understood = !needsUnicode(source);

  function take(token: RegExp): RegExpExecArray | null {
    token.lastIndex = at;
    const found = token.exec(source);
    if (found) at = token.lastIndex;
    return found;
  }

  function readBranches(depth: number): Term[][] {
    let terms: Term[] = [];
    const branches = [terms];
    if (depth > LIMITS.nestingDepth) understood = false;
    while (understood && at < source.length && source[at] !== ")") {
      if (source[at] === "|") {
        at++;
        terms = [];
        branches.push(terms);
      } else terms.push(withQuantifier(readAtom(depth)));
    }
    return branches;
  }

  function readAtom(depth: number): Term {
    const char = source.charAt(at);
    if (char === "\\") return readEscape();
    if (char === "[") return { type: "set", source: take(CLASS)?.[0] ?? source.charAt(at++) };
    if (char === "(") {
      const start = take(GROUP_START)?.[0] ?? "";
      if (source[at] === "?") understood = false;
      const branches = readBranches(depth + 1);
      at++;
      return start.endsWith("=") || start.endsWith("!")
        ? { type: "look", behind: start.includes("<"), negated: start.endsWith("!"), branches }
        : { type: "group", branches };
    }
    at++;
    if (char === "^" || char === "$") return { type: "anchor", source: char };
    return char === "." ? { type: "set", source: char } : { type: "char", char };
  }

  function readEscape(): Term {
    const char = source.charAt(at + 1);
    const code = (char === "x" || char === "u") && take(CODE_ESCAPE);
    if (code) return { type: "char", char: String.fromCharCode(Number.parseInt(code[1] ?? code[2] ?? "", 16)) };
    at += 2;
    if (char === "b" || char === "B") return { type: "anchor", source: `\\${char}` };
    if ("dDsSwW".includes(char)) return { type: "set", source: `\\${char}` };
    if ("ck0123456789".includes(char)) understood = false;
    return { type: "char", char: CONTROLS[char] ?? char };
  }

  function withQuantifier(term: Term): Term {
    const sign = source[at];
    if (sign === "*" || sign === "+" || sign === "?") {
      at += source[at + 1] === "?" ? 2 : 1;
      return { type: "repeat", min: Number(sign === "+"), max: sign === "?" ? 1 : Infinity, term };
    }
    const found = sign === "{" && take(COUNT);
    if (!found) return term;
    const [, least, comma, most] = found;
    return { type: "repeat", min: Number(least), max: comma ? Number(most || Infinity) : Number(least), term };
  }

  const branches = readBranches(0);
  return understood ? branches : undefined;
}
