import type { Matched } from "./types.js";

/** What decided a verdict, on one line. */
export function describeMatched(matched: Matched): string {
  const hit = (pattern?: string, text?: string): string | undefined => (text ? `${pattern} hit "${text}"` : pattern);
  const veto = matched.negativePattern ?? matched.excludedPattern;
  const parts = [
    matched.promptSubstring !== undefined && `the prompt has "${matched.promptSubstring}"`,
    hit(matched.when === undefined ? matched.pretoolPattern : `when ${matched.when}`, matched.pretoolSubstring),
    matched.when !== undefined && matched.contentPattern !== undefined
      ? `containing "${matched.contentPattern}"`
      : hit(matched.contentPattern, matched.contentSubstring),
    hit(matched.posttoolContentPattern, matched.posttoolContentSubstring),
    matched.posttoolExit !== undefined && `exit code ${matched.posttoolExit}`,
    matched.stopResponseSubstring !== undefined && `the message has "${matched.stopResponseSubstring}"`,
    veto && `vetoed by ${veto}`,
    matched.unchecked,
    matched.overrideReason && `overridden: ${matched.overrideReason}`,
  ];
  return parts.filter(Boolean).join("; ");
}
