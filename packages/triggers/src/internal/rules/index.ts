export {
  deriveLessonWhen,
  deriveWhen,
} from "../../crystallize/derive/derive-when.js";
export { type RuleText, splitRules } from "../../crystallize/rules/split-rules.js";
