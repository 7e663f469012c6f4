import type {
  checkAction,
  checkStart,
  compileProject,
  finishRuns,
  followDirective,
  globalLessons,
  hasMcpTools,
  judgeRuns,
  keepFindings,
  readConfig,
  readLastTurn,
  recordCitations,
  reportSubagent,
  skillsForPrompt,
  startRun,
  takeSkillRequest,
  tendDrafts,
} from "../handlers/index.js";

/** The heavy half of the loop, as the light half sees it. */
export interface Handlers {
  checkAction: typeof checkAction;
  checkStart: typeof checkStart;
  compileProject: typeof compileProject;
  finishRuns: typeof finishRuns;
  followDirective: typeof followDirective;
  globalLessons: typeof globalLessons;
  hasMcpTools: typeof hasMcpTools;
  judgeRuns: typeof judgeRuns;
  keepFindings: typeof keepFindings;
  readConfig: typeof readConfig;
  readLastTurn: typeof readLastTurn;
  recordCitations: typeof recordCitations;
  reportSubagent: typeof reportSubagent;
  skillsForPrompt: typeof skillsForPrompt;
  startRun: typeof startRun;
  takeSkillRequest: typeof takeSkillRequest;
  tendDrafts: typeof tendDrafts;
}
