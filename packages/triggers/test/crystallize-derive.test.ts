import { deriveTriggers, lintManifest } from "@mem/triggers/crystallize";
import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { note, shop } from "./crystallize-support.js";

const fieldsOf = (description, body = "") => deriveTriggers({ description, body }).fields;

describe("the classifier matrix", () => {
  it.each([
    ["When a subagent is blocked by a hook, use AskUserQuestion", ["PreToolUse"]],
    ["Use ticket number as dev server port", ["UserPromptSubmit", "PreToolUse"]],
    ["After git push, auto-run /follow-up-pr", ["PreToolUse", "Stop"]],
    ["DiGS retiring 2026-05-09", ["UserPromptSubmit"]],
    ["If terraform apply fails with a state lock, wait for the holder", ["PreToolUse"]],
    ["When the user reports a chargeback, pull the Adyen record", ["UserPromptSubmit"]],
    ["After helm upgrade, watch the rollout", ["PreToolUse", "Stop"]],
    ["Zendesk closes for good after the audit", ["UserPromptSubmit"]],
  ])("%s", (description, events) => {
    expect(fieldsOf(description).events).toEqual(events);
    expect(fieldsOf(description).trigger_pretool.length).toBeGreaterThan(0);
  });

  it("gives a check that looks back, and names no tool, nothing to wait for", () => {
    const { events, trigger_pretool } = fieldsOf("Did I clean up the scratch bucket?");
    expect([events.includes("Stop"), trigger_pretool]).toEqual([true, undefined]);
  });

  it("injects a short rule in full, and a playbook or background as a summary", () => {
    expect(fieldsOf("Never run helm by hand", "Argo owns the cluster.").inject).toBe("full");
    expect(fieldsOf("Never run helm by hand", "A step.\n".repeat(21)).inject).toBe("summary");
    expect(fieldsOf("DiGS retiring 2026-05-09").inject).toBe("summary");
  });
});

describe("content gates", () => {
  const body =
    "Use the Button component, not raw <button>.\nImport: `import { Button } from '@app-services-monitoring/ui';`";
  const gate = {
    events: ["PreToolUse"],
    trigger_pretool: ["Edit:.*\\.tsx", "Write:.*\\.tsx"],
    trigger_pretool_content: ["<button\\b"],
    inject: "full",
  };

  it("gate on the construct, in the kind of file that is named", () => {
    const fields = fieldsOf("Block raw <button> in .tsx files; require the Button component from packages/ui.", body);
    expect(fields).toMatchObject(gate);
    expect(fields.trigger_pretool_content_not).toBeUndefined();
  });

  it("turn an exception into a negative list", () => {
    expect(
      fieldsOf("Block raw <button> in .tsx files unless the file already imports the Button component.", body),
    ).toMatchObject({
      ...gate,
      trigger_pretool_content_not: ["\\bimport\\s.*Button"],
    });
  });
});

it.each([
  ["never commit/amend/push --force", "", ["Bash: git commit --amend", "Bash: git push -f"], ["Bash: git status"]],
  [
    "don't bypass workflow gates",
    "Never call `transition-step` or `session-guard` yourself.",
    ["Bash: node session-guard 4"],
    ["Bash: ls"],
  ],
  ["always read .envrc first", "", ["Bash: cat .envrc", "Read: /app/.envrc"], ["Read: /app/a.ts"]],
  ["never edit ~/.claude/", "", ["Edit: /h/.claude/x.json", "Write: /h/.claude/y"], ["Read: /h/.claude/x.json"]],
  [
    "/work needs a ticket",
    "It runs `work-orchestrator.js`.",
    ["Bash: node work-orchestrator.js", "Skill: work"],
    ["does it work"],
  ],
  ["Reply to every PR comment", "", ["Bash: gh pr view 7 --comments"], ["Bash: gh issue list"]],
  ["Use ticket number as dev server port", "", ["Bash: pnpm run dev", "start the dev server"], ["Bash: pnpm test"]],
  [
    "Never run `git push --force`",
    "",
    ["Bash: git push origin main -f"],
    ["Bash: git push && rm -f a", "Bash: git push --force-with-lease"],
  ],
  ["Don't skip hooks with --no-verify", "", ["Bash: git commit --no-verify"], ["Bash: git commit"]],
  ["Always use pnpm", "", ["Bash: yarn add zod"], ["Bash: pnpm add zod"]],
  [
    "No <img> in .vue files unless it imports Picture",
    "",
    ["Edit: a.vue <<< <img src>"],
    ["Edit: a.md <<< <img>", "Edit: a.vue <<< import { Picture } from 'x'; <img>"],
  ],
  ["No `eval(` in .js files", "", ["Write: a.js <<< eval(x)"], ["Write: a.json <<< eval(x)"]],
  [
    "Never write `fetch(` unless the call has `signal:`",
    "",
    ["Write: a.ts <<< fetch(u)"],
    ["Write: a.ts <<< fetch(u, { signal: s })"],
  ],
  [
    "Tickets go through the intake form",
    "Do not call mcp__jira__create.",
    ["mcp__jira__create: x"],
    ["mcp__jira__search: x"],
  ],
  [
    "Keep the checks on",
    "Never pass --skip-checks when committing.",
    ["Bash: git commit --skip-checks"],
    ["Bash: git commit"],
  ],
  [
    "Keep history safe",
    "Never add --force when pushing.",
    ["Bash: git push -f"],
    ["Bash: git push", "Bash: rm --force a"],
  ],
  ["Run cargo clippy before committing", "", ["Bash: git commit -m x"], ["Bash: git push", "Bash: cargo build"]],
  [
    "The user likes a linear history",
    "When merging PRs, pick squash.",
    ["Bash: gh pr merge 4"],
    ["Bash: git merge-base a b"],
  ],
  ["Invoices are immutable", "**Why:** we found out after pushing.", ["reissue the invoice"], ["Bash: git push"]],
  [
    "Push notifications go through Courier",
    "Never push notifications at night.",
    ["set up Courier"],
    ["Bash: git push"],
  ],
  [
    "Clients are generated",
    "Code under sdk/clients is overwritten.",
    ["Edit: /a/sdk/clients/x.ts"],
    ["Edit: /a/sdk/x.ts"],
  ],
  ["Leave the gen folder alone", "", ["Write: /a/gen/x.go"], ["Write: /a/oxygen/x.go"]],
  ["Never run restic --prune here", "", ["Bash: restic forget --prune"], ["Bash: restic snapshots"]],
  ["Keep nonces on disk, because memory is lost on each deploy", "", ["check the nonce"], ["Bash: make deploy"]],
  ["Use pytest -x", "", ["Bash: python -m pytest tests"], ["Bash: python app.py"]],
  ["Use ky instead of axios", "", ["Edit: a.ts <<< import a from 'axios'"], ["Edit: a.ts <<< import a from 'ky'"]],
  ["푸시 전에 타입 검사", "", ["Bash: git push"], ["Bash: git commit"]],
  ["배포 전에 스테이징에서 확인", "", ["지금 배포해줘"], ["파일 확인"]],
  ["提交前先运行数据库迁移", "", ["帮我写一个迁移"], ["你好"]],
])("%s fires where it matters", async (description, body, fire, silent) => {
  const project = await shop({ "rule.md": note("rule", description, body) });
  await project.run();
  for (const example of fire) expect(await project.fired(example), example).toEqual(["rule"]);
  for (const example of silent) expect(await project.fired(example), example).toEqual([]);
});

it("takes word pairs that name a thing, and no others", () => {
  const { trigger_prompt, examples_fire } = fieldsOf(
    "Don't change git hooks",
    "CI fails when you modify existing ones.",
  );
  expect([trigger_prompt, examples_fire[0]]).toEqual(["\\b(git[ -]hooks?)\\b", "a prompt that mentions git hooks"]);
});

it("gives a note that names its mistake no prompt event", () => {
  expect(fieldsOf("Never run `helm upgrade` on Argo clusters").events).toEqual(["PreToolUse"]);
});

it("keeps in when the moments that one content list cannot hold", () => {
  expect(fieldsOf("Never run `helm upgrade`, and never write `eval()`")).toMatchObject({
    trigger_pretool: [expect.stringMatching(/^Bash:.*helm/)],
    when: [{ containing: ["eval("] }],
  });
});

it.each(["Use composition over inheritance", "Use snake_case, not camelCase"])(
  "names no library: %s",
  (description) => {
    expect(fieldsOf(description).events).toEqual(["UserPromptSubmit"]);
  },
);

describe("a note with nothing specific", () => {
  it.each(["Be careful", "Always write good code", "", ".*"])("asks for example phrases: %j", (description) => {
    expect(deriveTriggers({ description, body: "Think first." })).toMatchObject({
      status: "needs_user_input",
      question: { id: "trigger_examples" },
    });
  });

  it("builds its trigger from them, but not from one common word", () => {
    const vague = { description: "Be careful", body: "" };
    const examples = ["drop the table", "truncate the log"];
    const { fields } = deriveTriggers({ ...vague, examples });
    expect(fields.examples_fire).toEqual(examples);
    expect([...examples, "fix the log"].map((text) => new RegExp(fields.trigger_prompt).test(text))).toEqual([
      true,
      true,
      false,
    ]);
    expect(deriveTriggers({ ...vague, examples: ["test"] }).status).toBe("needs_user_input");
  });
});

it("suggests a block for a prohibited command, and never sets one", () => {
  const result = deriveTriggers({ description: "Never run `git push --force`", body: "" });
  expect(result).toMatchObject({ suggestBlock: true, fields: { examples_silent: ["Bash: git push"] } });
  expect(result.fields.enforce).toBeUndefined();
  expect(deriveTriggers({ description: "Run make health before kubectl", body: "" }).suggestBlock).toBe(false);
});

it("keeps secrets and ignored words out of the triggers", () => {
  const token = `ghp_${"Zq7".repeat(12)}`;
  const result = deriveTriggers({
    description: `Acme mirrors to Gitea with ${token}`,
    body: "",
    ignoreWords: ["acme"],
  });
  expect(JSON.stringify(result)).toMatch(/gitea/);
  expect(JSON.stringify(result)).not.toMatch(/zq7|acme|redacted/i);
});

it("refuses a missing description", () => {
  expect(() => deriveTriggers({ body: "" })).toThrow(expect.objectContaining({ code: "invalid_argument" }));
});

it("derives from any text only triggers that pass the lint and their own examples", () => {
  const piece = fc.oneof(
    fc.constantFrom(
      ...[
        "never",
        "use",
        "not",
        "before",
        "After",
        "unless",
        "run",
        "git push",
        "--force",
        "`",
        "kubectl",
        "`rm -rf a`",
      ],
      ...[
        "<div>",
        "*.tsx",
        "src/a/",
        "~/.x",
        "/cmd",
        "a.b()",
        "café",
        "배포",
        "Okta",
        "tests",
        "\n",
        "```",
        "dev server",
      ],
    ),
    fc.string({ maxLength: 6 }),
    fc.string({ maxLength: 8 }).map((code) => `\`${code}\``),
  );
  const text = fc.array(piece, { maxLength: 12 }).map((pieces) => pieces.join(" "));
  fc.assert(
    fc.property(text, text, (description, body) => {
      const { fields } = deriveTriggers({ description, body });
      const { errors, warnings } = lintManifest({
        memories: fields ? [{ name: "a", description, body, ...fields }] : [],
      });
      expect([...errors, ...warnings.filter(({ rule }) => /^R(?:3|6|8|10|13)-/.test(rule))]).toEqual([]);
    }),
    { seed: 4, numRuns: 400 },
  );
});
