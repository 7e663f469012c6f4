// Plumbing for the mem command, outside the compatibility promise.
export { projectAutoMemoryFolder, userAutoMemoryFolder } from "../crystallize/auto-memory-setting.js";
export { findHosts, findUserHosts } from "../hosts/find-hosts.js";
export { type InstallOutcome, openInstaller, planInstall, planUninstall } from "../hosts/set-up.js";
export { SEEN_RULES_PATH } from "../import/seen-rules.js";
export { type ConversationStep, findPastConversations, type PastConversation } from "../learn/past-conversations.js";
export { type Machine, openMachine } from "../machine.js";
export { WHEN_GUIDE } from "../model/when-guide.js";
export { openOnPostgres } from "../postgres/open-on-postgres.js";
export * from "../report/report-data.js";
