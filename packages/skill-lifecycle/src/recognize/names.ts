import { MemError, maskSecrets } from "@mem/core";
import { shortSha256 } from "../hash.js";
import { readTask } from "./read-task.js";

const LONGEST_NAME = 64;
const NAME_WORDS = 3;
/** Thai, Lao, Burmese, Khmer, Japanese and Chinese. */
const UNSPACED = /[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]/;
const HASH_SUFFIX = /-[0-9a-f]{6}$/;

/** Lower-case words of any script with hyphens between, which cannot leave a folder. Latin letters lose their accents. */
export function slugOf(text: string): string {
  const plain = text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/(?<=[a-z])\p{M}+/gu, "")
    .normalize("NFC");
  const slug = (plain.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? []).join("-");
  return slug.slice(0, LONGEST_NAME).replace(/-?[\ud800-\udbff]?$/, "");
}

export function chosenName(typed: string): string {
  const name = slugOf(maskSecrets(typed));
  if (name !== "") return name;
  throw new MemError("invalid_argument", 'A skill\'s name needs letters or digits, as in "release-notes".');
}

/** At most three plain words of the masked task, or else of the tags, and a hash. */
export function generatedName(task: string, tags: readonly string[], run: string): string {
  const { verb, object, context } = readTask(task);
  const [action, topic] = [plainWords([verb ?? ""]), plainWords(object)];
  const room = NAME_WORDS - action.length;
  // In English, the last words of a phrase say most.
  const telling = /[^a-z]/.test(topic.join("")) ? topic.slice(0, room) : topic.slice(-room);
  const choices = [
    topic.length > 0 ? [...action, ...telling] : [],
    plainWords(tags.flatMap((tag) => slugOf(tag).split("-"))),
    [...action, ...plainWords(context)],
  ];
  const words = choices.find((choice) => choice.length > 0) ?? ["task"];
  return `${words.slice(0, NAME_WORDS).join("-")}-${shortSha256(run, 6)}`;
}

/** Without ids and the like. In a script without spaces, lone characters and runs of hiragana are mostly grammar. */
function plainWords(words: readonly string[]): string[] {
  return words
    .flatMap((word) => splitUnspaced(slugOf(word)))
    .filter((word) => /^[\p{L}\p{M}]{2,18}$/u.test(word) && !/^\p{sc=Hiragana}+$/u.test(word));
}

function splitUnspaced(text: string): string[] {
  if (!UNSPACED.test(text)) return [text];
  return [...new Intl.Segmenter("und", { granularity: "word" }).segment(text)].map(({ segment }) => segment);
}

export function withoutHash(name: string): string {
  return name.replace(HASH_SUFFIX, "");
}

export function nameWords(name: string): string {
  return withoutHash(name).replace(/[-_]+/g, " ");
}
