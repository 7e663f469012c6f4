// The heavy half of the loop, for the mem-hook bundle and the SDK, outside the compatibility promise.

export * from "../../handlers/index.js";
export { noteDropped, readJournal, standingLessons, withJournal } from "../../handlers/keep-findings.js";
export { slugFor } from "../../handlers/lesson-files.js";
export { forDelivery, loadRules, openMemories } from "../../handlers/open-memories.js";
export { findDrafts, findSkills, openGuards, openLifecycle } from "../../handlers/open-skills.js";
export * from "../../handlers/personal-lessons.js";
export { basisOf, type ImportedField, importedOf } from "../../handlers/read-basis.js";
export { searchMemories } from "../../loop/search-prompt.js";
export { routesFor } from "../../offers/routes.js";
export { readWatched } from "../../state/watched.js";
