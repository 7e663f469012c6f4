import { join } from "node:path";
import { expect } from "vitest";
import {
  COUNTED_SINCE_2001,
  ENABLED_CONFIG,
  REPOSITORY,
  type Scratch,
  writeFiles,
} from "../../../../../scripts/test-support/scratch.js";
import { putMemOnPath } from "../../setup-support.js";
import { readTree } from "./trees.js";

/** One writing command, and the project that it starts from. */
export interface Scenario {
  name: string;
  files?: Record<string, string | Uint8Array>;
  setUp?(project: Scratch): void;
  /** The arguments of `mem`. Without them, `mem-hook` gets `payload`. */
  command?: string[];
  input?: string;
  payload?: object;
  /** Each run adds one more of something. */
  counts?: boolean;
  /** Counts that are dropped, rather than doubled, when the run is cut short. */
  atMostOnce?: RegExp;
  /** The error code of a repeat that finds the work done. */
  whenDone?: string;
  /** Real files that exist only between two steps, and that the next run picks up. */
  onTheWay?: RegExp;
  /** Accounts of a run, which differ when the work took two, and conveniences that a run may go without. */
  ignored?: RegExp;
  /** Also part of `npm test`. */
  quick?: boolean;
}

const words = (line: string): string[] => line.split(" ");
const memory = (title: string, more = ""): string => `---\ntitle: ${title}\n${more}---\nDetails of it.\n`;
const tracker = (slug: string) => `.crux/reference-tracking/${slug}.refs.yml`;
const note = (name: string, text: string) => `---\nname: ${name}\ndescription: ${text}\ntype: feedback\n---\n${text}\n`;

function steps(...commands: (string | [command: string, input: string])[]): (project: Scratch) => void {
  return (project) => {
    for (const step of commands) {
      const [command, input] = typeof step === "string" ? [step] : step;
      const { status, stderr } = project.mem(words(command), { input });
      expect(status, `${command}: ${stderr}`).toBe(0);
    }
  };
}

const MEMORIES = {
  ...ENABLED_CONFIG,
  ...COUNTED_SINCE_2001,
  "memories/core/pnpm.memory.md": memory("Use pnpm here"),
  "memories/redflag/fax.memory.md": memory("Fax the report", "type: redflag\ncreated: 2001-01-01\n"),
  "memories/idea/cache.memory.md": memory("Cache the prices", "type: idea\nstrength: 5\n"),
  "memories/archived/telex.memory.md": memory("Telex the bank", "archived_from: learning\n"),
  [tracker("pnpm")]: "references: 31\nstrength: 1\n",
  [tracker("cache")]: "references: 2\nstrength: 4\n",
  [tracker("gone")]: "references: 1\n",
};
const indexed = steps("remember --type goal --title Ship");
const remember = (title: string, more = "") => ["remember", "--title", title, ...words(`--type core ${more}`.trim())];

const MEMORY_SCENARIOS: Scenario[] = [
  { name: "init", command: ["init"] },
  { name: "remember", files: MEMORIES, command: remember("Round prices once"), quick: true },
  ...["replace", "merge", "keep-both"].map((how) => ({
    name: `remember --resolve ${how}`,
    files: MEMORIES,
    command: remember(
      "Never use pnpm here",
      `--resolve ${how}${how === "keep-both" ? " --note CI --existing-note laptops" : ""}`,
    ),
  })),
  {
    name: "import",
    files: { ...MEMORIES, "AGENTS.md": "- Never run `make clean`.\n- Always round tax on the server.\n" },
    command: words("import --yolo"),
  },
  { name: "forget", files: MEMORIES, setUp: indexed, command: words("forget pnpm"), whenDone: "memory_not_found" },
  { name: "restore", files: MEMORIES, setUp: indexed, command: words("restore telex"), whenDone: "not_archived" },
  { name: "sleep", files: MEMORIES, command: words("sleep --yolo"), ignored: /\/rem-\d+\.md$/, quick: true },
  { name: "refs record", files: MEMORIES, command: words("refs record pnpm --work w"), counts: true },
  { name: "report", files: MEMORIES, command: words("report --out report.html") },
  { name: "refs rule", files: MEMORIES, command: words("refs rule pnpm --host claude") },
  { name: "refs setup-merge", files: { ".gitattributes": "*.png binary\n" }, command: words("refs setup-merge") },
  {
    name: "extract",
    files: readTree(join(REPOSITORY, "examples/shop")),
    command: words("extract specs/20260312-discount-codes --proceed --yolo"),
    ignored: /\/dream-[^/]+\.md$/,
    onTheWay: /\/dream-[^/]+\.md$/,
  },
];

const STORE = { ".workflow/synapsys/.synapsys.json": "{}" };
const FORCE = {
  ...STORE,
  ".workflow/synapsys/force.md":
    "---\nname: force\ndescription: Never force-push\nevents: UserPromptSubmit, PreToolUse\ntrigger_prompt: force\ntrigger_pretool: Bash:git push\n---\nAsk first.\n",
};

const TRIGGER_SCENARIOS: Scenario[] = [
  { name: "triggers init", command: words("triggers init") },
  {
    name: "triggers lint --fix",
    files: {
      ...STORE,
      ".workflow/synapsys/force.md": FORCE[".workflow/synapsys/force.md"].replace(":git", ":(?i)git"),
    },
    command: words("triggers lint --fix"),
  },
  {
    name: "crystallize write",
    files: STORE,
    command: words("crystallize write"),
    input: JSON.stringify({
      memories: ["canary", "okta"].map((name) => ({
        name,
        description: `Use ${name}`,
        events: ["UserPromptSubmit"],
        trigger_prompt: `(${name})`,
        body: "Slowly.",
      })),
    }),
  },
  {
    name: "crystallize",
    files: STORE,
    setUp: ({ home, root }) =>
      writeFiles(join(home, ".claude/projects", root.replace(/[^a-zA-Z0-9]/g, "-"), "memory"), {
        "force.md": note("force", "Never force-push to shared branches"),
        "okta.md": note("okta", "Logins move to Okta"),
      }),
    command: words("crystallize --yolo"),
  },
];

const RUN = JSON.stringify({
  completion_status: "success",
  tool_calls: 6,
  session_id: "s",
  transcript_summary: "Draft the release notes",
});
const SKILL = "draft-release-notes";
const DRAFT: [string, string] = ["skills trigger", RUN];
const DESCRIBE = `skills describe ${SKILL} --description Notes --step Read`;
const PROMOTE = `skills promote ${SKILL}`;

const SKILL_SCENARIOS: Scenario[] = [
  {
    name: "skills trigger",
    command: words("skills trigger"),
    input: RUN,
    counts: true,
    onTheWay: /queue\.json$/,
    ignored: /last-skill-run/,
  },
  { name: "skills invoke", setUp: steps(DRAFT), command: words(`skills invoke ${SKILL} --run-id r`) },
  { name: "skills pin", setUp: steps(DRAFT), command: words(`skills pin ${SKILL}`) },
  { name: "skills describe", setUp: steps(DRAFT), command: words(DESCRIBE) },
  { name: "skills promote", setUp: steps(DRAFT, DESCRIBE), command: words(PROMOTE), quick: true },
  {
    name: "skills demote",
    setUp: steps(DRAFT, DESCRIBE, PROMOTE),
    command: words(`skills demote ${SKILL}`),
    onTheWay: /promotion\.json$/,
  },
  {
    name: "skills process",
    files: {
      "skills/auto-draft/sync-0a1b2c/SKILL.md": "# Sync\n",
      "skills/auto-draft/sync-0a1b2c/meta.json": '{"created": "2020-01-01T10:00:00", "invocation_count": 1}',
    },
    command: words("skills process"),
  },
  { name: "skills restore", setUp: steps(DRAFT, `skills archive ${SKILL}`), command: words(`skills restore ${SKILL}`) },
];

const DEPLOY = { ".claude/skills/deploy/SKILL.md": "---\nname: deploy\ndescription: Deploy the shop\n---\nRun it.\n" };
const FAILURE = "log deploy ship the shop --outcome failure --cause missing_file=deploy.yml";

const ROUTER_SCENARIOS: Scenario[] = [
  { name: "log", files: DEPLOY, setUp: steps(FAILURE), command: words(FAILURE), counts: true },
  {
    name: "reflect --apply",
    files: DEPLOY,
    setUp: steps(FAILURE, FAILURE, FAILURE),
    command: words("reflect deploy --apply"),
  },
  { name: "harness", files: DEPLOY, setUp: steps(FAILURE, FAILURE), command: words("harness deploy") },
  {
    name: "harness --approve",
    files: DEPLOY,
    setUp: steps(FAILURE, FAILURE, "harness deploy"),
    command: words("harness deploy --approve"),
  },
];

const SETTINGS = { ".claude/settings.json": '{\n  "permissions": { "allow": ["Bash(ls)"] }\n}\n' };
const INSTALL = "install --host claude --mcp";
const HOOK_ACCOUNTS = /\/hooks\/(?:faults|projects\/\w+\/project)\.json$/;

const HOST_SCENARIOS: Scenario[] = [
  { name: "install", files: SETTINGS, command: words(INSTALL), ignored: HOOK_ACCOUNTS, quick: true },
  {
    name: "install, for a team",
    files: SETTINGS,
    setUp: putMemOnPath,
    command: words(INSTALL),
    ignored: HOOK_ACCOUNTS,
  },
  {
    name: "install --local",
    files: SETTINGS,
    setUp(project) {
      putMemOnPath(project);
      steps(INSTALL)(project);
    },
    command: words("install --host claude --local"),
    ignored: HOOK_ACCOUNTS,
  },
  { name: "uninstall", files: SETTINGS, setUp: steps(INSTALL), command: words("uninstall --host claude") },
  {
    name: "mem-hook, firing",
    files: FORCE,
    payload: { hook_event_name: "UserPromptSubmit", session_id: "s", prompt: "force it" },
    counts: true,
    ignored: HOOK_ACCOUNTS,
    quick: true,
  },
  {
    name: "mem-hook, recording a citation",
    files: MEMORIES,
    payload: { hook_event_name: "Stop", session_id: "s", last_assistant_message: "Done [memory:Use pnpm here]" },
    atMostOnce: /\.refs\.yml$/,
    ignored: HOOK_ACCOUNTS,
  },
];

export const SCENARIOS: Scenario[] = [
  ...MEMORY_SCENARIOS,
  ...TRIGGER_SCENARIOS,
  ...SKILL_SCENARIOS,
  ...ROUTER_SCENARIOS,
  ...HOST_SCENARIOS,
];
