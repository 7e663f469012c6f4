// Plumbing for the other mem packages, outside the compatibility promise. It loads no third-party library.
export { isCheckCommand } from "../log/cause.js";
export { HOST_SKILL_FOLDERS, projectSkillFolders } from "../skills/places.js";
