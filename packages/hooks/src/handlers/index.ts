// Everything that needs a parser, the router or the skill lifecycle. The loop loads this only for events that use it.
export { recordCitations } from "./citations.js";
export { compileProject } from "./compile-project.js";
export { globalLessons } from "./global-lessons.js";
export { checkAction, checkStart } from "./guards.js";
export { keepFindings } from "./keep-findings.js";
export { awaitInTranscript, readLastTurn } from "./last-turn.js";
export { hasMcpTools } from "./mcp-tools.js";
export { doesTheOpposite, findCandidates } from "./open-skills.js";
export { readConfig } from "./read-config.js";
export { followDirective, reportSubagent, tendDrafts } from "./skill-drafts.js";
export { takeSkillRequest } from "./skill-requests.js";
export { finishRuns, judgeRuns, startRun } from "./skill-runs.js";
