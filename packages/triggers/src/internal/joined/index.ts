// Both file formats as one memory, outside the compatibility promise. This loads the YAML parser and word lists.
export { describeTriggers } from "../../checks/describe-triggers.js";
export { rivalsOf } from "../../crystallize/derive/programs.js";
export { ruleOf } from "../../stores/as-memory.js";
export { type JoinedStore, joinStores, shownPath } from "../../stores/joined-store.js";
