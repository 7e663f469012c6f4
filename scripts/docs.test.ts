import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join, posix, sep } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { scratchFolder, scratchProject, writeFiles } from "./test-support/scratch.js";
import { publicSubpaths, publishedPackages, REPOSITORY } from "./workspace.js";

const packages = publishedPackages();
const pages = [
  "README.md",
  "CONTRIBUTING.md",
  ...readdirSync(join(REPOSITORY, "docs"), { recursive: true })
    .filter((name) => name.endsWith(".md"))
    .map((name) => `docs/${name.replaceAll(sep, "/")}`),
  ...packages.map(({ name }) => `packages/${name}/README.md`),
];
const read = (page) => readFileSync(join(REPOSITORY, page), "utf8");
const blocksOf = (page, language) =>
  [...read(page).matchAll(new RegExp(`^\`\`\`${language}\\n([\\s\\S]*?)^\`\`\``, "gm"))].map(([, code]) => code);
const linksOf = (page) => [
  ...read(page)
    .replace(/^```[\s\S]*?^```|`[^`\n]*`/gm, "")
    .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g),
];

/** A folder in which the packages resolve as they do for a user. */
function userFolder(files) {
  const folder = scratchFolder();
  writeFiles(folder, files);
  symlinkSync(join(REPOSITORY, "node_modules"), join(folder, "node_modules"), "junction");
  return folder;
}

test("every TypeScript sample compiles against the built types", () => {
  const samples = pages.flatMap((page) =>
    blocksOf(page, "ts").map((code, i) => [`${page.replaceAll("/", "_")}.${i + 1}.mts`, code]),
  );
  const folder = userFolder(Object.fromEntries(samples));
  const options = {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types: ["node"],
  };
  const program = ts.createProgram(
    samples.map(([name]) => join(folder, name)),
    { ...options, typeRoots: [join(folder, "node_modules/@types")] },
  );
  const host = { getCurrentDirectory: () => folder, getCanonicalFileName: (name) => name, getNewLine: () => "\n" };
  expect(samples.length).toBeGreaterThan(packages.length);
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), host)).toBe("");
});

// The first example of pg-store needs a server, so the PostgreSQL check runs that one.
const runnable = packages.filter(({ name, manifest }) => publicSubpaths(manifest).length > 0 && name !== "pg-store");

test.each(["README.md", ...runnable.map(({ name }) => `packages/${name}/README.md`)])(
  "the first example of %s runs",
  (page) => {
    const { outputText } = ts.transpileModule(blocksOf(page, "ts")[0], {
      compilerOptions: { target: "esnext", module: "esnext" },
    });
    const result = scratchProject().node([join(userFolder({ "example.mjs": outputText }), "example.mjs")]);
    expect(result).toMatchObject({ status: 0, stderr: "", stdout: expect.stringMatching(/\S/) });
  },
);

test.each(pages)("the links of %s lead somewhere", (page) => {
  const slug = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, "")
      .replaceAll(" ", "-");
  const broken = linksOf(page).filter(([, path, anchor]) => {
    const target = path === "" ? page : join(dirname(page), path);
    if (!existsSync(join(REPOSITORY, target))) return true;
    return (
      anchor !== undefined && ![...read(target).matchAll(/^#+ (.*)/gm)].some(([, heading]) => slug(heading) === anchor)
    );
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});

test.each(packages)("the README of $name links only to files in its tarball", ({ name, manifest }) => {
  const page = `packages/${name}/README.md`;
  const outside = linksOf(page).filter(([, path]) => path !== "" && !manifest.files.includes(path.split("/")[0]));
  expect(outside.map(([link]) => link)).toEqual([]);

  const named = [...read(page).matchAll(/`(docs\/[^`]*)`/g)].map(([, path]) => path);
  expect(named).not.toEqual([]);
  expect(pages).toEqual(expect.arrayContaining(named));
});

test("the manual's index lists every page", () => {
  const listed = linksOf("docs/README.md").map(([, path]) => posix.join("docs", path));
  expect(pages.filter((page) => /^docs\/.*\//.test(page) && !listed.includes(page))).toEqual([]);
});

test("the error reference has one row for each error code, and for no other", () => {
  const codes = [...read("packages/core/src/error-codes.ts").matchAll(/\| "(\w+)"/g)].map(([, code]) => code);
  const [errors] = read("docs/reference/errors.md").split("\n## Diagnostics");
  const listed = [...errors.matchAll(/^\| (`[^|]*`) \|/gm)].flatMap(([, cell]) => cell.match(/\w+/g));
  expect(codes).toContain("memory_not_found");
  expect(listed.sort()).toEqual(codes.sort());
});

test("the CLI page names every command", () => {
  const help = spawnSync(process.execPath, [join(REPOSITORY, "packages/cli/bin/mem.js"), "--help"], {
    env: {},
    encoding: "utf8",
  }).stdout;
  const commands = [...help.matchAll(/^ {2}([a-z]+)\b/gm)].map(([, name]) => name).filter((name) => name !== "help");
  expect(commands).toContain("extract");
  expect(commands.filter((name) => !read("docs/reference/cli.md").includes(`mem ${name}`))).toEqual([]);
});
