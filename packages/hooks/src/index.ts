export type { HookDecision, HookEvent } from "./hook-event.js";
export { createHookHandler, type HookHandler, type HookHandlerOptions } from "./hook-handler.js";
export type { HostContext } from "./hosts/adapter.js";
export type { HostDefinition, HostLayout, HostTranscripts } from "./hosts/contract.js";
export { BUILT_IN_HOSTS } from "./hosts/definitions.js";
export { type Host, toHookEvents, toHostReply } from "./hosts/host.js";
export {
  createInstaller,
  type Installation,
  type Installer,
  type InstallerOptions,
  type InstallPlan,
  type InstallRequest,
} from "./install/installer.js";
export type { HookResult } from "./loop/handle-payload.js";
export type { HookFault } from "./state/faults.js";
export type { TranscriptSource } from "./transcripts/lines.js";
export { readTranscript } from "./transcripts/read-transcript.js";
