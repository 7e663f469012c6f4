export {
  type DerivedWhen,
  deriveLessonWhen,
  deriveWhen,
  type RuleToDerive,
} from "../../crystallize/derive/derive-when.js";
export { type RuleText, splitRules } from "../../crystallize/rules/split-rules.js";
