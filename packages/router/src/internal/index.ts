// Plumbing for the other mem packages, outside the compatibility promise. It loads no third-party library.
export { isCheckCommand } from "../log/cause.js";
export { findLoggedText, withdrawLoggedText } from "../log/withdraw-text.js";
export { openRoutes, type Routes } from "../route/open-routes.js";
export { catalogue } from "../skills/catalogue.js";
export { nameResolver } from "../skills/names.js";
export { PLUGIN_FOLDERS } from "../skills/plugins.js";
export { projectSkillFolders } from "../skills/skill-paths.js";
