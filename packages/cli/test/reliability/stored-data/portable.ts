import { createHash } from "node:crypto";
import { basename, dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { REPOSITORY, type Scratch, writeFiles } from "../../../../../scripts/test-support/scratch.js";
import { readTree } from "../crashes/trees.js";

export const FIXTURES = join(REPOSITORY, "packages/cli/test/fixtures/stored-data");

const TENANT = "acme";

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** A copy of the hooks' hash. A release that changed it would lose every user's state, and must fail here. */
function hooksKey(text: string): string {
  let [low, high] = [0x811c9dc5, 0x2545f491];
  for (let i = 0; i < text.length; i++) {
    low = Math.imul(low ^ text.charCodeAt(i), 0x01000193);
    high = Math.imul(high ^ low, 0x9e3779b1) ^ (high >>> 15);
  }
  return [high, low].map((half) => (half >>> 0).toString(16).padStart(8, "0")).join("");
}

/** Whatever depends on where the project is, and the mark that stands for it in a fixture. */
function marks({ root, home }: Scratch): [real: string, mark: string][] {
  return [
    [root, "@ROOT@"],
    [home, "@HOME@"],
    [process.execPath, "@NODE@"],
    [join(REPOSITORY, "packages"), "@PACKAGES@"],
    [root.replace(/[^a-zA-Z0-9]/g, "-"), "@NOTES_KEY@"],
    [hooksKey(root), "@HOOKS_KEY@"],
    [sha256(root).slice(0, 16), "@SKILLS_KEY@"],
    [sha256(JSON.stringify([root, TENANT])).slice(0, 32), "@TENANT_KEY@"],
  ];
}

/** Dot files are renamed, so that neither git nor a coding agent acts on the fixture's settings. */
export function saveFixture(project: Scratch, name: string): void {
  const marked = (text: string) => marks(project).reduce((all, [real, mark]) => all.replaceAll(real, mark), text);
  for (const [path, bytes] of Object.entries(readTree(dirname(project.root)))) {
    // Caches and the DuckDB file are made again from the rest.
    if (/^home\/\.(?:cache\/|gitconfig)|\.duckdb/.test(path)) continue;
    writeFiles(join(FIXTURES, name), { [marked(path).replaceAll("/.", "/dot-")]: marked(String(bytes)) });
  }
}

export function openFixture(project: Scratch, name: string): Scratch {
  const local = (text: string) => marks(project).reduce((all, [real, mark]) => all.replaceAll(mark, real), text);
  for (const [path, bytes] of Object.entries(readTree(join(FIXTURES, name)))) {
    const place = local(path.replaceAll("/dot-", "/.")).replace(/^shop/, basename(project.root));
    writeFiles(dirname(project.root), { [place]: local(String(bytes)) });
  }
  return project;
}

/** Runs one expression on a `tenant`, in a process that has the project's environment. */
export function withTenant(project: Scratch, expression: string): unknown {
  const sdk = pathToFileURL(join(REPOSITORY, "packages/sdk/dist/index.js"));
  const script = `import { createMem } from "${sdk}";
    const tenant = createMem({ dir: process.cwd() }).tenant("${TENANT}");
    console.log(JSON.stringify(${expression}));`;
  const { stdout, stderr } = project.node(["--input-type=module", "--eval", script]);
  if (stdout === "") throw new Error(stderr);
  return JSON.parse(stdout);
}
