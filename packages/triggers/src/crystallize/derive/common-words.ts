import { wordSet } from "@mem/core/internal";
import { STOP_WORDS, stem } from "@mem/core/internal/text";
import { EVERYDAY_WORDS } from "./everyday-words.js";

/** Words that so many prompts hold that lint rule R2 refuses them as triggers. */
export const NEVER_TRIGGERS = wordSet(`
  add api branch bug build change check code commit create delete edit email error fetch file fix get help hook issue
  make merge new permission please project pull push read remove run set start test update use work write`);

/** Words that give advice its tone, and name no subject even as part of a phrase. */
const FILLER = `
  able actually against ago allow almost alone along already although always among another anyone anything anyway
  apply around ask avoid away bad become behind believe best better beyond big blindly block bring came careful cause
  certain come confirm consider correct currently decide depend despite direct directly done due easy either else enough
  ensure especially etc even ever every everything exactly except expect explicit far feedback feel find fine first
  follow forbid forget found gave get give given go goes going gone good got great happen hard hit hold however
  immediately important include inside instead keep kept know known last later least leave less let like little live
  long look lose lost lot made make manual manually many matter maybe mean mention might much must near need never new
  next none note nothing now often ok okay old one onto otherwise outside per plain please possible prefer pretty
  probably proper put quite rather really reason rely remember require right said say see seem seen several show
  shown silently simple simply since someone something sometimes soon still sure take taken tell thing think though
  tried threw caught fell began became themselves yourself itself behave rewritten three thus today together told took toward try twice two unless upon use used useful user usual via want way well went
  whatever whenever whether whole wish within without wrong yes yesterday yet`;

/** Everyday words that are verbs far more often than nouns, and so no part of a name such as "dev server". */
const VERBS = `
  accept add affect agree appear arrive assume begin belong break broke catch choose clean close connect contain
  continue convert create cut define delete describe disable drop edit enable exist expect explain fail fall fetch fill
  finish fix generate handle hang hide ignore improve include install kill learn manage miss modify move offer open own
  pass pay pick prevent print produce provide reach read receive reduce refuse reject remain remove rename replace reply
  resolve restart return run save send set sit skip spend start stay stop suggest throw touch treat turn understand
  update verify wait watch wipe write`;

export const isFiller = inAnyInflection(FILLER, ...STOP_WORDS);
export const isWeakWord = inAnyInflection(...NEVER_TRIGGERS);
const isVerbForm = inAnyInflection(VERBS);
const isEveryday = inAnyInflection(EVERYDAY_WORDS);

export function isVerb(word: string): boolean {
  return isVerbForm(word) && !/(?:ion|ment|er|al|nce)s?$/.test(word);
}

/** Whether a lower-case word, in any inflection, is too common to say what a prompt is about. */
export function isCommonWord(word: string): boolean {
  return isFiller(word) || isWeakWord(word) || isEveryday(word);
}

/**
 * Makes a test for any inflection of these words. It stems only those that begin like the word asked for: stemming all
 * would double a prompt hook's time.
 */
function inAnyInflection(...lists: string[]): (word: string) => boolean {
  const stemsByStart = new Map<string, ReadonlySet<string>>();
  let listed: string | undefined;
  return (word) => {
    const wanted = stem(word);
    const start = wanted.slice(0, 2);
    let stems = stemsByStart.get(start);
    if (!stems) {
      listed ??= ` ${lists.join(" ").replaceAll("\n", " ")} `;
      const alike = listed.split(` ${start}`).slice(1);
      stems = new Set(alike.map((rest) => stem(start + rest.split(" ", 1)[0])));
      stemsByStart.set(start, stems);
    }
    return stems.has(wanted);
  };
}
