import type { Memory } from "@mem/core";
import { PROHIBITION } from "@mem/core/internal";
import { candidateIdsOf } from "../candidates/history.js";
import { tokensOf } from "./code.js";

/**
 * What a red flag says about a piece of code: it is `bad`, a `replacement` or an `addition` cures the problem, it is
 * the `place` of the problem, or it is merely `involved`.
 */
type Role = "bad" | "replacement" | "addition" | "place" | "involved";

export interface Snippet {
  written: string;
  tokens: string[];
  role: Role;
  inTitle: boolean;
}

/** The files and the code that a red flag names. */
export interface RedFlag {
  paths: string[];
  snippets: Snippet[];
  /** Whether it states a rule for all code, so that the files it names are only examples. */
  isGeneral: boolean;
  isAboutTests: boolean;
  /** The plain word that a terse title blames, as in "Never use eval". It may not be code at all. */
  blamedWord?: string;
}

const READ_LENGTH = 20_000;
const MAX_SNIPPETS = 24;
const EXTENSION =
  /\w\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cc|cpp|cs|php|sh|sql|ya?ml|toml|ini|conf|json|s?css|html|vue|svelte|tf|mdc?|txt|xml)$|(?:^|\/)(?:Dockerfile|Makefile)$/;
const NOT_A_FILE = /^(?:(?:node|next|vue|nuxt|react|express)\.js|(?:res|response|req|request)\.json)$/i;
const SPAN_OR_WORD = /`([^`]{1,200})`|[\w$@./-]+(?:\([^()\s]{0,40}\)|=\w+)?/g;
const LOOKS_LIKE_CODE = /^[a-z]{2,}[A-Z]|\w_\w|\w\(|\w=\w|^[A-Za-z]{2,}\.[a-z]\w\w/;
const KEYWORD = /^(?:await|async|null|undefined|none|nil|true|false|if|for|return|this|self)$/i;
const REMEDY_LABEL =
  /^\W*(?:the )?(?:solution|fix|prevention|remedy|resolution|recommend\w*|correct|good|right|after|instead|do(?! not)|how to (?:fix|avoid|prevent))\b/i;
const BLAMED_WORD =
  /\b(?:(?:never|not|don't) (?:use|call)|avoid(?: using)?|stop using|uses|calls) (\w{3,})(?=$|[.,:;]| (?:in|for|on|to)\b)/i;
const BAD_LABEL = /^\W*(?:bad|wrong|before|anti-?pattern|avoid|don't|incorrect)\b/i;

/** The last of these before a snippet, within its clause, gives its role. */
const CUE = new RegExp(
  [
    String.raw`(?<missing>without|missing|lacks?|omits?|forg[eo]ts?|(?:has|have|with|is) no|(?:does|did)(?: not|n't) \w+|never \w+[^s\W]s|fails? to \w+)`,
    String.raw`(?<bad>instead of|rather than|(?:never|avoid|stop|not|don't)(?: \w+)?|replace|remove)`,
    "(?<used>uses|using|used|calls|calling|sets|passes|relies on)",
    "(?<replacement>use|prefer|(?:switch|migrate|move) to)",
    "(?<addition>add|wrap|pass|set|call|guard|needs?|requires?)",
    "(?<place>in|inside|within)",
    "(?<link>with|by|via|through)",
  ]
    .map((cue) => String.raw`\b${cue}\b`)
    .join("|"),
  "gi",
);

export function readRedFlag(memory: Memory): RedFlag {
  const { title, description, tags } = memory;
  // The citations of an extracted lesson name the documents that it came from, not the place of the bug.
  const body = candidateIdsOf(memory).length > 0 ? withoutCitations(memory.body) : memory.body;
  const paths = new Set<string>();
  const snippets = new Map<string, Snippet>();
  const add = (written: string, role: Role, inTitle: boolean): void => {
    // `run()` and `run(...)` stand for any call.
    const tokens = tokensOf(written.replace(/\((?:\.{3}|…)?\)$/, ""));
    const key = tokens.join(" ");
    if (role === "involved" && KEYWORD.test(key)) return;
    const known = snippets.get(key);
    if (known?.role === "involved") known.role = role;
    if (!known && /\w\w|[=!]=/.test(key) && snippets.size < MAX_SNIPPETS)
      snippets.set(key, { written, tokens, role, inTitle });
  };

  let section: Role | undefined;
  let isFenced = false;
  const lines = `${title}\n${description}\n${body}`.slice(0, READ_LENGTH).split("\n");
  for (const [at, line] of lines.entries()) {
    if (/^\s*(?:```|~~~)/.test(line)) isFenced = !isFenced;
    else if (isFenced) {
      const comment = /^\s*(?:\/\/|#|--)(.*)/.exec(line)?.[1];
      if (comment !== undefined) section = labelRole(comment) ?? section;
      else if (tokensOf(line).length >= 4) add(line.trim(), section ?? "involved", false);
    } else {
      if (/^#{1,6} |^[\W]{0,4}[\w' ]{1,24}\W{0,2}:/.test(line) && at > 1) section = labelRole(line);
      // A quotation is the story of the bug, fix and all, not advice.
      if (line.startsWith(">")) continue;
      for (const sentence of line.split(/(?<=[.;!?])\s+/)) {
        const label = /^[^:]{1,24}:/.test(sentence) ? labelRole(sentence) : undefined;
        let previousEnd: number | undefined;
        for (const { 0: whole, 1: span, index } of sentence.matchAll(SPAN_OR_WORD)) {
          const written = span ?? whole.replace(/\.{1,3}$/, "");
          if (NOT_A_FILE.test(written)) continue;
          const path = written.replace(/^\.\/|:\d+$/g, "");
          if (EXTENSION.test(path) && !/[\s(]/.test(path)) paths.add(path);
          else if (span ?? LOOKS_LIKE_CODE.test(written)) {
            add(written, roleAt(sentence, index, previousEnd, label ?? section), at === 0);
            previousEnd = index + whole.length;
          }
        }
      }
    }
  }
  return {
    paths: [...paths],
    snippets: [...snippets.values()],
    isAboutTests: /\b(?:test(?:s|ing)?|specs|fixtures?|e2e|flaky)\b/i.test(`${title} ${tags.join(" ")}`),
    blamedWord: BLAMED_WORD.exec(title)?.[1],
    isGeneral: new RegExp(String.raw`^(?:always|${PROHIBITION})\b`, "i").test(title),
  };
}

function withoutCitations(body: string): string {
  return body
    .split(/^(?=## )/m)
    .filter((section) => !section.startsWith("## Evidence\n"))
    .join("");
}

function labelRole(label: string): Role | undefined {
  return BAD_LABEL.test(label) ? "bad" : REMEDY_LABEL.test(label) ? "replacement" : undefined;
}

function roleAt(sentence: string, index: number, previousEnd: number | undefined, section: Role | undefined): Role {
  const cuesIn = (text: string): string[] =>
    [...text.replace(/`[^`]*`/g, "code").matchAll(CUE)].map(
      ({ groups = {}, 0: cue }) => `${Object.keys(groups).find((name) => groups[name])} ${cue.toLowerCase()}`,
    );
  const before = cuesIn(sentence.slice(Math.max(0, index - 300), index));
  const [last = "", previous = ""] = before.toReversed();
  const [cue] = last.split(" ");
  const isFollowedByLack = cuesIn(sentence.slice(index, index + 300)).some((next) => next.startsWith("missing"));
  const describesHabit = before.some((earlier) => earlier.startsWith("used"));

  // A cue reaches one snippet, or a list: in "uses `a` on `b`" it says nothing about b.
  const sinceSnippet = previousEnd === undefined ? undefined : sentence.slice(previousEnd, index);
  if (sinceSnippet !== undefined && cuesIn(sinceSnippet).length === 0 && !/^,? ?(?:or|and|\/)? ?$/.test(sinceSnippet)) {
    return "involved";
  }
  if (cue === "missing") return "addition";
  // "It uses A instead of B" wants B; "use A instead of B" does not.
  if (/instead of|rather than/.test(last) && describesHabit) return "replacement";
  if (cue === "bad" || (cue === "used" && section !== "replacement")) return isFollowedByLack ? "involved" : "bad";
  if (cue === "replacement" || cue === "addition") return cue;
  if (cue === "link" && previous === "bad replace") return "replacement";
  if ((cue === "link" || cue === "place") && /^addition (?:wrap|guard)/.test(previous)) return "addition";
  if (cue === "place") return "place";
  // A bare name under "Solution" may be what needs fixing or what fixes it, so it counts only as involved.
  const isBareName = /^(?:`\w+`|\w+\b(?![(=]|\.\w))/.test(sentence.slice(index));
  return section === undefined || (section === "replacement" && isBareName) ? "involved" : section;
}
