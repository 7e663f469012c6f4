// Plumbing for the mem command and the mem-hook bundle, outside the compatibility promise.
// The bundle's light half imports this, so nothing here may load a parser.

export { patchToCalls } from "../hosts/apply-patch.js";
export type { HookScope, TranscriptSearch } from "../hosts/contract.js";
export { BUILT_IN_HOSTS, LAYOUTS } from "../hosts/definitions.js";
export { checkHost, folderOf, HOSTS } from "../hosts/host.js";
export { createOpenCodeHooks, type OpenCodeContext, type OpenCodeHooks } from "../hosts/opencode/plugin.js";
export { BIN_FOLDER, LAUNCHER_FOLDER } from "../install/hook-command.js";
export { portableServerCommand } from "../install/server-command.js";
export { quoteForPosix } from "../install/shell-quoting.js";
export { isMemOff, learnMode } from "../learning/settings.js";
export { describeOutdated, findPassage, hashFile, hashLines } from "../loop/basis.js";
export { type BlockPolicies, checkPolicies } from "../loop/block-policies.js";
export type { Configured, Dependencies, FastStorage } from "../loop/event-context.js";
export { findStores } from "../loop/find-stores.js";
export { handleEvents } from "../loop/handle-events.js";
export { handlePayload } from "../loop/handle-payload.js";
export { LIBRARY_PROGRAM } from "../loop/library-program.js";
export type { Passage } from "../loop/stored-rule.js";
export { type CitedMemory, type DeliveredMemory, type OverriddenBlock, toDelivered } from "../loop/told.js";
export {
  readActivity,
  readKnownProjects,
  rememberProject,
} from "../state/activity.js";
export { clearFaults, keepFaults, readFaults, toFault } from "../state/faults.js";
export type { LearnedLesson } from "../state/session.js";
export { readState, updateState } from "../state/state-files.js";
export { readUserSettings, writeUserSettings } from "../state/user-settings.js";
export { isEchoOfUse } from "../state/uses.js";
export { readTranscriptHeader, type TranscriptHeader } from "../transcripts/read-header.js";
export { readSteps } from "../transcripts/read-steps.js";
export type { ConversationStep } from "../transcripts/step-recorder.js";
