import { isCommonWord, isFiller } from "./common-words.js";
import { anyOf, escapeRegex, type Gate, unique, wordSet } from "./patterns.js";
import { type Sentence, type Stance, stanceAt } from "./sentences.js";

/** A file, folder or kind of file that a note mentions. */
export interface PathMention {
  path: string;
  /** Set for a kind of file, such as `*.tsx`. */
  extension?: string;
  stance: Stance;
  headline: boolean;
  /** The note is about reading it, not changing it. */
  read: boolean;
}

const MOST_PATHS = 3;
const SOURCE_EXTENSIONS = "ts tsx js jsx mjs cjs py rb go rs java kt swift c cpp h cs php vue svelte";
const EXTENSIONS = wordSet(`${SOURCE_EXTENSIONS} css scss html md mdx json jsonc jsonl yaml yml toml ini xml sql sh tf
  lua mdc proto graphql prisma lock txt csv ipynb gradle plist conf cfg snap`);
const EVERYDAY_FILES =
  /^(?:package\.json|readme\.md|claude\.md|agents\.md|memory\.md|(?:src|lib|tests?|docs|tmp)\/?)$/i;
const USUAL_FOLDERS =
  wordSet(`api app apps assets bin build cmd components config data db deploy dist docs gen generated
  infra internal legacy lib migrations packages pkg public scripts services src static templates test tests tools vendor`);
/** Words that describe a folder without naming it. */
const ANY_FOLDER = wordSet(
  "working root home parent project repo source target output main local temp top-level entire",
);
const PLACE_BEFORE = /\b(?:under|inside|(?:files?|code|anything|everything|lives?) in)\s+(?:the\s+)?$/i;
const FOLDER_AFTER = /^`? (?:folder|directory|dir)\b/i;
const PRODUCT_NAME = /^(?:[A-Z][a-z]+|node|next|nuxt|vue|three)\.js$/;
const LANGUAGES: readonly (readonly [RegExp, string])[] = [
  [/\bTypeScript\b/i, "ts tsx"],
  [/\bJavaScript\b/i, "js jsx mjs cjs"],
  [/\b(?:React|JSX)\b/, "tsx jsx"],
  [/\bPython\b/i, "py"],
  [/\bRust\b/, "rs"],
  [/\bGolang\b|\w Go\b/, "go"],
  [/\b(?:Ruby|Rails)\b/, "rb"],
  [/\bJava\b/, "java"],
  [/\bKotlin\b/, "kt"],
  [/\bSwift\b/, "swift"],
  [/\bCSS\b/, "css scss"],
  [/\bSQL\b/, "sql"],
];

export function findPaths(sentences: readonly Sentence[]): PathMention[] {
  return sentences.flatMap((sentence) =>
    [...sentence.text.matchAll(/[\w.~*@/-]+/g)].flatMap(({ 0: word, index }) => {
      const span = sentence.spans.find((s) => index >= s.index && index < s.index + s.code.length);
      const bare = word.replace(/\.{1,3}$/, "").replace(/^(Docker|Make)files$/, "$1file");
      const [before, after] = [sentence.text.slice(0, index), sentence.text.slice(index + word.length)];
      const quoted = span !== undefined;
      const path = isPath(bare, quoted) ? bare : isFolder(bare, before, after, quoted) ? `${bare}/` : undefined;
      if ((span && span.code !== word) || path === undefined) return [];
      const extension = /^(?:\*\*\/)?\*?\.(\w+)$/.exec(path)?.[1];
      return {
        path,
        ...(extension !== undefined && EXTENSIONS.has(extension) && { extension }),
        stance: stanceAt(sentence, index, index + word.length),
        headline: sentence.headline,
        read: /\b(?:read|reading|source|open|cat|print)\s+(?:\S+\s+)?`?$/i.test(before),
      };
    }),
  );
}

export function isPath(word: string, quoted: boolean): boolean {
  if (!/^[\w.~*/-]+$/.test(word) || !/[a-z]{2}/i.test(word) || PRODUCT_NAME.test(word)) return false;
  if (/^(?:Dockerfile|Makefile|Gemfile|Jenkinsfile)$/.test(word) || /^(?:~\/)?\.[a-z]/.test(word)) return true;
  if (word.includes(".") && EXTENSIONS.has(word.slice(word.lastIndexOf(".") + 1))) return true;
  // A slash command has one part, and prose uses a slash for "or".
  if (!word.slice(1).includes("/") || /^(?:origin|upstream)\//.test(word)) return false;
  return quoted || word.endsWith("/") || /^(?:[~.]|src\/|packages\/)/.test(word);
}

/** A folder in plain prose: "under db/migrations", "the dist directory". */
function isFolder(word: string, before: string, after: string, quoted: boolean): boolean {
  if (!/^[a-z_][\w-]+(?:\/[\w-]+){0,8}$/.test(word)) return false;
  const [first = "", ...rest] = word.split("/");
  if (rest.length === 0) {
    const isName = USUAL_FOLDERS.has(first) || (/\bthe $/i.test(before) && !isFiller(first) && !ANY_FOLDER.has(first));
    return FOLDER_AFTER.test(after) && (quoted || isName);
  }
  // "Build/test" is a choice of two words, and "origin/main" a branch.
  const isChoice = rest.length === 1 && /^(?:build|test|deploy)$/.test(first) && isCommonWord(rest[0] ?? "");
  if (/^(?:origin|upstream)$/.test(first)) return false;
  return PLACE_BEFORE.test(before) || FOLDER_AFTER.test(after) || (USUAL_FOLDERS.has(first) && !isChoice);
}

/** Gates on the files that the note is about: those in its description or under a rule, else those it cites. */
export function pathGates(mentions: readonly PathMention[], cited: boolean): Gate[] {
  const telling = mentions.filter((m) => m.headline || (!EVERYDAY_FILES.test(m.path) && !isSourceKind(m)));
  const central = telling.filter(({ headline, stance }) => headline || stance === "avoid" || stance === "occasion");
  // A long list of files, or a dated one, is the note's history rather than its subject.
  const undated = telling.filter(({ path }) => !/20\d\d-?\d\d-?\d\d/.test(path));
  const few = cited && new Set(undated.map(({ path }) => path)).size <= MOST_PATHS;
  const chosen = central.length > 0 || !few ? central : undated;
  return [...new Map(chosen.map((mention) => [mention.path, mention])).values()].slice(0, MOST_PATHS).map(toGate);
}

/** The files in which a forbidden construct is looked for. */
export function scopeGate(mentions: readonly PathMention[], text: string, written: string): Gate {
  const named = mentions.flatMap(({ extension }) => extension ?? []);
  const implied = LANGUAGES.filter(([name]) => name.test(text)).flatMap(([, list]) => list.split(" "));
  const extensions = [named, implied].find((list) => list.length > 0) ?? SOURCE_EXTENSIONS.split(" ");
  return {
    specs: editSpecs(extensionPattern(unique(extensions))),
    example: `Write: example.${extensions[0]} <<< ${written}`,
  };
}

function isSourceKind({ extension }: PathMention): boolean {
  return extension !== undefined && SOURCE_EXTENSIONS.split(" ").includes(extension);
}

function toGate({ path, extension, read }: PathMention): Gate {
  const relative = path.replace(/^(?:~|\.{1,2}|\*\*)\//, "");
  // Without a boundary, `gen/` would be found in `oxygen/`.
  const literal = (/^\w/.test(relative) ? "\\b" : "") + relative.split(/\*+/).map(escapeRegex).join(".*");
  const pattern = extension ? extensionPattern([extension]) : literal;
  const file = extension ? `example.${extension}` : relative.replace(/\*+/g, "x").replace(/\/$/, "/example");
  if (read) return { specs: [`Bash:${pattern}`, `Read:${pattern}`], example: `Read: ${file}` };
  return { specs: editSpecs(pattern), example: `Edit: ${file}` };
}

function extensionPattern(extensions: readonly string[]): string {
  // `.js` needs a boundary to keep `.json` out; `.tsx` starts no other extension.
  const ambiguous = extensions.some((own) => [...EXTENSIONS].some((other) => other !== own && other.startsWith(own)));
  return `.*\\.${anyOf(extensions)}${ambiguous ? "\\b" : ""}`;
}

function editSpecs(pattern: string): string[] {
  return [`Edit:${pattern}`, `Write:${pattern}`];
}
