import { maskSecrets } from "@mem/core/internal";
import type { Experience, Intent, Scale, TaskSignature } from "@mem/core/internal/experience";
import { STOP_WORDS, stem } from "@mem/core/internal/text";
import { tokenize } from "@mem/core/text";
import { type Cues, DOMAIN_CUES, INTENT_CUES, REQUEST_WORDS, SCALE_CUES } from "./vocabulary.js";

/** What a signature holds when the task gives no cue. */
export const DEFAULT_SIGNATURE = { intent: "feature", scale: "single_file", domain: "general" } as const;

const LONGEST_TASK = 20_000;
const MOST_TERMS = 400;
const LONGEST_TERM = 32;
const MOST_KEYWORDS = 5;
/** Folders that group code without naming a domain. */
const CONTAINERS = new Set(
  "src lib app apps packages services modules domains internal pkg cmd crates libs".split(" "),
);
const SUPPORT = new Set("test tests __tests__ spec docs doc".split(" "));
const FILE_NAME =
  /^[\w@.-]+\.(?:[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cc|cpp|cs|php|sh|sql|md|json|ya?ml|toml|css|scss|html|vue|svelte|tf)$/i;
const PRODUCT_NAME = /^(?:node|next|nuxt|vue|react|three|d3|express|nest|chart)\.js$/i;
const KOREAN_ENDING =
  /(?:해\s?주세요|해줘|해봐|합니다|하기|하고|하는|에서|으로|부터|까지|을|를|이|가|은|는|에|의|로|와|과|도)$/;

/** A task as the router sees it. No secret survives in either part. */
export interface TaskReading {
  signature: TaskSignature;
  terms: string[];
}

/** The intent, scale, domain and keywords of a task in English or Korean. `files` are paths that it touches. */
export function extractSignature(task: string, options: { files?: readonly string[] } = {}): TaskSignature {
  return readTask(task, options.files).signature;
}

export function readTask(task: string, files: readonly string[] = []): TaskReading {
  // Mask before the last cut, which could otherwise leave half a secret unrecognised.
  const masked = maskSecrets(task.slice(0, 2 * LONGEST_TASK)).slice(0, LONGEST_TASK);
  const text = masked.replaceAll("[REDACTED]", " ").normalize("NFKC");
  const words = lowerCaseWords(text);
  const spoken = ` ${words.map(stem).join(" ")} `;
  const paths = [...new Set([...files, ...pathsIn(text)].map((path) => path.replaceAll("\\", "/")))];
  const domains = paths.flatMap((path) => domainOf(path) ?? []);
  return {
    signature: {
      intent: bestCue<Intent>(INTENT_CUES, spoken) ?? DEFAULT_SIGNATURE.intent,
      scale: scaleOf(spoken, paths.length, new Set(domains).size),
      domain: commonest(domains)[0] ?? bestCue(DOMAIN_CUES, spoken) ?? DEFAULT_SIGNATURE.domain,
      keywords: keywordsOf(words, paths),
    },
    terms: [...new Set(tokenize(text))].filter((term) => term.length <= LONGEST_TERM).slice(0, MOST_TERMS),
  };
}

/** Unicode classes take a millisecond to compile, which an ASCII prompt need not pay. */
export function lowerCaseWords(text: string): string[] {
  return text.toLowerCase().match(/[^\0-\x7f]/.test(text) ? /[\p{L}\p{N}]+/gu : /[a-z\d]+/g) ?? [];
}

/** The task of a logged run. An entry of the original tool has only its keywords to go by. */
export function taskOf({ signature, terms }: Pick<Experience, "signature" | "terms">): TaskReading {
  const all = terms.length > 0 ? terms : [...new Set(tokenize(signature.keywords.join(" ")))];
  return { signature, terms: all.slice(0, MOST_TERMS) };
}

/** The first folder of a path that names a part of the product. Tests and docs go with any part. */
export function domainOf(path: string): string | undefined {
  if (/^(?:[a-z]:)?\/|^~/i.test(path)) return undefined;
  const folders = path.toLowerCase().split("/").slice(0, -1);
  const domain = folders.find((folder) => folder !== "" && folder !== "." && !CONTAINERS.has(folder));
  return domain === undefined || domain.startsWith(".") || SUPPORT.has(domain) ? undefined : domain;
}

export const DOMAIN_FOLDERS = { containers: [...CONTAINERS], support: [...SUPPORT] };

function pathsIn(text: string): string[] {
  const words = text.match(/[\w@.~:/\\-]+/g) ?? [];
  return words
    .filter((word) => word.length <= 260 && !word.includes("://"))
    .map((word) => word.replace(/(?::\d{1,6}){0,2}[.:]?$/, ""))
    .filter((word) => {
      const parts = word.split(/[/\\]/);
      if (parts.length > 1 && (word.endsWith("/") || CONTAINERS.has(parts[0] ?? ""))) return word.length > 1;
      return FILE_NAME.test(parts.at(-1) ?? "") && !PRODUCT_NAME.test(word);
    });
}

function scaleOf(spoken: string, files: number, domains: number): Scale {
  const said = bestCue<Scale>(SCALE_CUES, spoken);
  if (said === "system_wide") return said;
  if (domains > 1) return files > 10 && domains > 3 ? "system_wide" : "cross_domain";
  if (said === "cross_domain") return said;
  return files > 1 ? "multi_file" : (said ?? DEFAULT_SIGNATURE.scale);
}

/** The label with the most cues. An English request leads with its verb, so an opening cue counts double. */
function bestCue<Label extends string>(cues: Cues<Label>, spoken: string): Label | undefined {
  let best: { label: Label; votes: number } | undefined;
  for (const [label, phrases] of cues) {
    let votes = 0;
    // Stemming keeps a word's first two letters, so only the cues that may be there are stemmed.
    const likely = phrases.filter((phrase) => spoken.includes(` ${phrase.slice(0, 2)}`));
    for (const phrase of new Set(likely.map(spell))) {
      const at = spoken.indexOf(phrase);
      if (at >= 0) votes += at === 0 ? 2.5 : 1;
    }
    if (votes > (best?.votes ?? 0)) best = { label, votes };
  }
  return best?.label;
}

/** English cues match whole stemmed words. Korean ones match the start of a word, since endings attach to it. */
function spell(phrase: string): string {
  const words = phrase.split(" ").map(stem).join(" ");
  return /[가-힣]/.test(words) ? ` ${words}` : ` ${words} `;
}

function keywordsOf(words: readonly string[], paths: readonly string[]): string[] {
  const extensions = new Set(paths.map((path) => /\.(\w+)$/.exec(path.toLowerCase())?.[1]));
  const bare = words
    .filter((word) => !extensions.has(word))
    .map((word) => {
      const root = word.replace(KOREAN_ENDING, "");
      return root.length >= 2 ? root : word;
    });
  const telling = bare.filter(
    (word) =>
      word.length >= 2 &&
      word.length <= LONGEST_TERM &&
      !STOP_WORDS.has(word) &&
      !REQUEST_WORDS.has(word) &&
      /\D/.test(word),
  );
  const chosen = new Set(commonest(telling).slice(0, MOST_KEYWORDS));
  return [...new Set(telling)].filter((word) => chosen.has(word));
}

/** Distinct items, the most frequent first, and ties in their order. */
function commonest(items: readonly string[]): string[] {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([item]) => item);
}
