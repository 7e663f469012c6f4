// The heavy half of the loop, for the mem-hook bundle and the SDK, outside the compatibility promise.
export { searchMemories } from "../../loop/search-prompt.js";
export * from "../../parts/index.js";
export { noteDropped, readJournal, standingLessons, withJournal } from "../../parts/keep-findings.js";
export { slugFor } from "../../parts/lesson-files.js";
export { forDelivery, loadRules, openMemories } from "../../parts/open-memories.js";
export { findDrafts, findSkills, openGuards, openLifecycle, routesFor } from "../../parts/open-skills.js";
export * from "../../parts/personal-lessons.js";
export { basisOf, type ImportedField, importedOf } from "../../parts/read-basis.js";
export { readWatched } from "../../state/watched.js";
