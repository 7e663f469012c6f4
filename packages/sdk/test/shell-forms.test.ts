import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { createMem } from "@mem/sdk";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ENABLED_CONFIG, scratchProject, writeFiles } from "../../../scripts/test-support/scratch.js";

const equipped = ["bash", "python3", "timeout", "find", "xargs"].every(
  (tool) => spawnSync(tool, ["--version"]).status === 0,
);
const skill = "release";
const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

const SPELLINGS = [
  "git push --force",
  `git "push" origin '--force'`,
  "git -C . push --force",
  "git push \\\n  --force",
  `g"i"t pu\\sh --force`,
];
const WRAPPERS = [
  "",
  "",
  "timeout 60 ",
  "timeout -s KILL 1.5m ",
  "env A=1 ",
  "A=1 ",
  "nice -n 5 ",
  "command ",
  "2>/dev/null ",
  "echo | xargs ",
];
/** Each takes a script, and runs it or only speaks of it. `id` keeps the ends of here-documents apart. */
const FORMS: ((script: string, id: string) => string)[] = [
  (script) => `# don't wait\n${script}`,
  (script) => `if true; then\n${script}\nfi`,
  (script) => `for i in 1; do ${script}\ndone`,
  (script) => `case a in a) ${script}\n;; esac`,
  (script) => `( ${script}\n) | cat`,
  (script, id) => `${id}() { ${script}\n}; ${id}`,
  (script) => `git push --dry-run --force && ${script}`,
  (script) => `echo $((1 << 2)); ${script}`,
  (script) => `echo "done: $( ${script}\n)"`,
  (script) => `cat <( ${script}\n)`,
  (script) => `bash -euo pipefail -c ${quoted(script)}`,
  (script) => `eval ${quoted(script)}`,
  (script) => `trap ${quoted(script)} EXIT`,
  (script) => `find . -maxdepth 0 -exec bash -c ${quoted(script)} \\;`,
  (script) => `echo ${quoted(script)} | cat | bash`,
  (script) => `bash <<< ${quoted(script)}`,
  (script, id) => `bash <<'${id}'\n${script}\n${id}`,
  (script, id) => `cat <<'${id}' | bash\n${script}\n${id}`,
  (script, id) => `cat > /dev/null <<'${id}'\n${script}\n${id}`,
  (script) => `echo ${quoted(script)} > /dev/null`,
  (script) => `grep -r --include '*.md' ${quoted(script)} . || true`,
];

async function guarded(cause: { kind: string; subject?: string }, files = {}) {
  const project = scratchProject({
    ...ENABLED_CONFIG,
    ".claude/skills/release/SKILL.md": "Releases.\n",
    "web/a.ts": "",
    "db/migrations/1.sql": "",
    ...files,
  });
  const mem = createMem({ dir: project.root, env: project.env });
  const flag = cause.subject ? `${cause.kind}=${cause.subject}` : cause.kind;
  for (const _ of [1, 2]) project.mem(["log", skill, "cut a release", "--outcome", "failure", "--cause", flag]);
  const guards = await mem.guards();
  const plan = await guards.plan(skill);
  await guards.apply(plan);
  for (const script of plan.scripts) await guards.approve(script);
  const objects = async (command: string, cwd?: string) =>
    (await guards.run({ skill, stage: "verify_action", action: { command, cwd } })).status === "block";
  return { project, mem, guards, objects };
}

describe.skipIf(!equipped)("guards and trigger blocks", () => {
  test("agree with bash on whether a line runs the forbidden command", async () => {
    const store = (fields: string) => ({
      ".workflow/synapsys/.synapsys.json": "{}",
      ".workflow/synapsys/a.md": `---\nenforce: block\n${fields}\n---\n`,
    });
    const { project, objects } = await guarded({ kind: "forbidden_command", subject: "git push --force origin" });
    const blockers = [
      "events: PreToolUse\ntrigger_pretool: Bash:git push.*--force\nexclude_pretool: Bash:--dry-run",
      'when: {"runs": ["git push --force"], "unless": ["--dry-run"]}',
    ].map((fields) => scratchProject({ ...store(fields), "web/a.ts": "" }));
    const mark = join(project.home, "ran");
    // A stand-in for git, which only leaves a mark.
    writeFiles(project.home, {
      "bin/git": `#!/bin/sh\ncase "$*" in *--dry-run*) ;; *push*--force*) : > '${mark}' ;; esac\n`,
    });
    chmodSync(join(project.home, "bin/git"), 0o755);
    const env = { ...project.env, PATH: `${project.home}/bin:${project.env.PATH}` };
    const answers = new Set<boolean>();
    const forms = fc.array(fc.nat(FORMS.length - 1), { maxLength: 3 });
    const [folders, tools] = [fc.constantFrom("", "web"), fc.constantFrom("Bash", "Monitor", "exec_command")];
    const parts = [fc.constantFrom(...WRAPPERS), fc.constantFrom(...SPELLINGS), forms, folders, tools] as const;
    await fc.assert(
      fc.asyncProperty(...parts, async (wrapper, spelling, chosen, folder, name) => {
        const command = chosen.reduce(
          (script, form, i) => FORMS[form](script, `end${i}`),
          `${wrapper}${spelling} origin`,
        );
        rmSync(mark, { force: true });
        expect(
          spawnSync("bash", ["--norc", "-c", command], {
            cwd: join(project.root, folder),
            env,
            input: "",
            encoding: "utf8",
          }).stderr,
        ).not.toContain("syntax error");
        const runs = existsSync(mark);
        answers.add(runs);
        const verdicts = [await objects(command, folder || ".")];
        for (const { root, env } of blockers) {
          const session = createMem({ dir: join(root, folder), env, learn: "off" }).session();
          verdicts.push((await session.beforeTool({ name, input: { command } })).block !== undefined);
        }
        expect(verdicts, command).toEqual([runs, runs, runs]);
      }),
      { seed: 20261230, numRuns: 60 },
    );
    expect(answers.size).toBe(2);
  });

  test("a guard on a folder sees what would change it, from any folder", async () => {
    const { objects } = await guarded({ kind: "forbidden_path", subject: "db/migrations" });
    const harmful = [
      "rm -rf db",
      "rm -r db/*",
      "mv db old",
      "cd db && rm -r migrations",
      "(cd web; ls); touch db/migrations/2.sql",
      "git -C db rm -r migrations",
      "cp a.sql db/migrations",
    ];
    for (const command of harmful) expect(await objects(command), command).toBe(true);
    const harmless = [
      "rm db/seed.sql",
      "rm -rf dist/*",
      "cd web && rm -rf db",
      "cp a.sql db",
      "mv a.sql db",
      "cp db/migrations/1.sql .",
      "rm *.log",
    ];
    for (const command of harmless) expect(await objects(command), command).toBe(false);
    expect([await objects("rm -r migrations", "db"), await objects("rm -r db", "web")]).toEqual([true, false]);
  });

  test("a dirty_tree guard passes after mem counted a citation", async () => {
    const { project, mem, guards } = await guarded({ kind: "dirty_tree" });
    await mem.remember("Releases are cut on Mondays");
    const cite = () => mem.session().endTurn({ replies: ["[memory:Releases are cut on Mondays]"] });
    await cite();
    project.commit();
    await cite();
    expect(project.git("status", "--porcelain")).toContain("refs.yml");
    expect((await guards.run({ skill, stage: "pre_check" })).status).toBe("ok");
    project.write({ "web/a.ts": "changed" });
    expect((await guards.run({ skill, stage: "pre_check" })).status).toBe("block");
  });
});
