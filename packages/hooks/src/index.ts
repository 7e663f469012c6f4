export type { HookDecision, HookEvent } from "./hook-event.js";
export { type Host, toHookEvents, toHostReply } from "./hosts/host.js";
export type { TranscriptSource } from "./transcripts/lines.js";
export { readTranscript } from "./transcripts/read-transcript.js";
