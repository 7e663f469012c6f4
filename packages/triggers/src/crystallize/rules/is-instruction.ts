import { PROHIBITION, wordSet } from "@mem/core/internal";

const DIRECTIVE = new RegExp(
  String.raw`\b(?:${PROHIBITION}|always|must|should|shall|prefer(?:red)?|instead|rather than|required?|requires|forbidden|prohibited|banned|deprecated|not allowed|make sure|ensure|needs? to|ha(?:ve|s) to|only|before|please|auto-?generated)\b|[,(] ?not |[❌✅🚫⛔⚠]|必ず|禁止|ください|こと。?$|ない|する。?$|必须|不要|不得|请|应|避免|使用|确保|반드시|금지|하세요|한다`,
  "iu",
);
const ORDERS = wordSet(`
  add annotate apply ask assert build bump call check choose clean comment commit create declare define delete document
  edit enable export extract fix follow format generate give group guard handle implement import include install keep
  leave limit lint log maintain make mark match mock move name no open pass pin place preserve push put read rebase
  record regenerate register remove rename replace report respect return reuse review run set sign skip sort split start
  stop store target test throw treat try update use validate verify wait wrap write`);
const CLAUSE_START = /(?:^|[.:;,!—–] | - )[^\p{L}`]{0,6}(\p{L}+)(?=[ *_])/gu;

/** Whether a text tells its reader what to do or to avoid, as a description does not. */
export function isInstruction(text: string): boolean {
  if (DIRECTIVE.test(text)) return true;
  return [...text.replaceAll("**", "").matchAll(CLAUSE_START)].some(({ 1: word = "" }) =>
    ORDERS.has(word.toLowerCase()),
  );
}
