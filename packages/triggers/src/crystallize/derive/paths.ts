import { PROHIBITION, wordSet } from "@mem/core/internal";
import type { CallCondition } from "./call-condition.js";
import { isCommonWord, isFiller } from "./common-words.js";
import { leadUpTo, type Sentence, type Stance, stanceAt } from "./sentences.js";

/** A file, folder or kind of file that a rule mentions. */
export interface PathMention {
  path: string;
  stance: Stance;
  sentence: Sentence;
  /** The words before it. */
  lead: string;
}

const MOST_PATHS = 4;
const EXTENSIONS = wordSet(`ts tsx js jsx mjs cjs py rb go rs java kt kts swift c cpp h m cs php vue svelte ex exs css
  scss html md mdx json jsonc jsonl yaml yml toml ini xml sql sh tf lua mdc proto graphql prisma lock txt csv ipynb
  gradle plist conf cfg snap mod sum props podspec`);
const EVERYDAY = /^(?:package\.json|(?:readme|claude|agents|memory)\.md|(?:src|lib|tests?|docs|tmp)\/?|\*?\.\w{1,4})$/i;
const CHANGING =
  /\b(?:edit|modif|chang|touch|(?:over|re)?writ|alter|updat|add|creat|put|hand-edit)\w*(?: [\w-]+){0,5}$/i;
/** Words that forbid changing a file, wherever in its rule they stand. */
const PROTECTED = new RegExp(
  String.raw`\b(?:${PROHIBITION}|not) (?:be )?(?:\w+ly |hand-)?(?:edit|modif|chang|touch)\w*(?! (?:\w+ ){0,3}·)|\b(?:is|are) (?:auto-?)?(?:generated|overwritten|read-only|frozen|vendored)\b|\bleave .{1,60} alone\b|(?:変更|編集)しない|(?:不要|禁止)(?:手动)?(?:修改|编辑)`,
  "i",
);
/** Words that tie a rule to a file, so that the rule fires when the file changes. */
const COUPLED =
  /\bin sync\b|\b(?:update|change) both\b|\bupdate\b|\b(?:should|add|register|regenerate)\b|\b(?:must|always)\b/i;
const POINTING =
  /\b(?:see|read|runs?|consult|refer to|follow|check|from|use|using|via|with|by|like|e\.g\.|(?:defined|described|documented|listed) in|instead of)(?: the)?$/i;
const USUAL_FOLDERS =
  wordSet(`api app apps assets bin build cmd components config data db deploy dist docs gen generated
  infra internal legacy lib migrations packages pkg public scripts services src static templates test tests tools vendor`);
/** Words that describe a folder without naming it. */
const ANY_FOLDER = wordSet(
  "working root home parent project repo source target output main local temp top-level entire",
);
const PLACE_BEFORE = /\b(?:under|inside|(?:files?|code|anything|everything|lives?) in)\s+(?:the\s+)?$/i;
const FOLDER_AFTER = /^`? (?:folder|directory|dir)\b/i;
/** Any other word after a dot may be a method, as in `.send`. */
const DOTFILE = /^(?:~\/)?\.(?:env\b|git|[\w-]+(?:rc|ignore|config|version|\/))/;
const PRODUCT_NAME = /^(?:[A-Z][a-z]+|node|next|nuxt|vue|three)\.js$/;

export function findPaths(sentences: readonly Sentence[]): PathMention[] {
  return sentences.flatMap((sentence) =>
    [...sentence.text.matchAll(/[\w.~*@/-]+/g)].flatMap(({ 0: word, index }) => {
      const span = sentence.spans.find((s) => index >= s.index && index < s.index + s.code.length);
      const bare = word.replace(/\.{1,3}$/, "").replace(/^(Docker|Make)files$/, "$1file");
      const [before, after] = [sentence.text.slice(0, index), sentence.text.slice(index + word.length)];
      const quoted = span !== undefined;
      const isEditedName = quoted && /^[A-Z]{4,}$/.test(bare) && /\b(?:edit|modify|touch)\w* `$/i.test(before);
      const path =
        isEditedName || isPath(bare, quoted) ? bare : isFolder(bare, before, after, quoted) ? `${bare}/` : undefined;
      if ((span && span.code !== word) || path === undefined) return [];
      const stance = stanceAt(sentence, index, index + word.length);
      return { path, stance, sentence, lead: leadUpTo(sentence, index) };
    }),
  );
}

export function isPath(word: string, quoted: boolean): boolean {
  if (!/^[\w.~*/-]+$/.test(word) || !/[a-z]{2}/i.test(word) || PRODUCT_NAME.test(word) || /\/\d$/.test(word))
    return false;
  if (/^(?:[A-Z][a-z]+file|LICEN[CS]E|NOTICE|CODEOWNERS|CHANGELOG|VERSION)$/.test(word) || DOTFILE.test(word))
    return true;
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

/** The writes that a rule forbids or waits for. A file that it only points to is none. */
export function pathConditions(mentions: readonly PathMention[], text: string, isLesson: boolean): CallCondition[] {
  const own = mentions.filter(({ lead, path }) => !POINTING.test(lead) && !/^~|20\d\d-?\d\d-?\d\d/.test(path));
  const isProtected = PROTECTED.test(text.replace(/`[^`]+`/g, "·"));
  const guarded = own.filter(
    ({ stance, lead, sentence }) =>
      (stance === "avoid" && CHANGING.test(lead)) ||
      (isProtected && sentence === own[0]?.sentence && stance !== "prefer"),
  );
  // "Never add `tmp/` to `.gitignore`" is about a line of the second file.
  const [line, file] = own;
  if (
    line?.stance === "avoid" &&
    file?.sentence === line.sentence &&
    /\b(?:add|put|list) ·* (?:to|in)$/i.test(file.lead)
  ) {
    return [{ edits: [toGlob(file.path)], containing: [line.path.replace(/\/$/, "")], forbids: true }];
  }
  const telling = own.filter(({ path }) => !EVERYDAY.test(path));
  const watched = telling.filter(({ path, stance, lead, sentence }) => {
    if (stance === "occasion") return CHANGING.test(lead);
    return isLesson || (COUPLED.test(sentence.prose) && /[^/]\.\w+$|\/.+\/./.test(path));
  });
  const chosen = guarded.length > 0 ? guarded : watched.length <= MOST_PATHS ? watched : [];
  return chosen.map(({ path }) => ({ edits: [toGlob(path)], forbids: guarded.length > 0 }));
}

export function toGlob(path: string): string {
  const relative = path.replace(/^(?:\.{0,2}\/)+/, "");
  if (EXTENSIONS.has(relative.slice(1)) && relative.startsWith(".")) return `*${relative}`;
  if (!relative.includes("/") || /(?:\*|[^/]\.\w+)$/.test(relative)) return relative;
  const folder = relative.replace(/\/$/, "");
  // A lone folder name may lie anywhere, unless every project has one at its root.
  return `${folder.includes("/") || EVERYDAY.test(folder) ? "" : "**/"}${folder}/**`;
}
