import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { describe, expect, test } from "vitest";
import { publishedPackages, REPOSITORY, readManifest } from "./workspace.js";

const packages = publishedPackages();
const names = packages.map(({ name }) => name);
const MAY_IMPORT = {
  core: [],
  hooks: names.filter((name) => !["global", "pg-store", "sdk", "cli"].includes(name)),
  sdk: names.filter((name) => !["global", "cli"].includes(name)),
  cli: names,
};
const MAY_REACH_THE_MACHINE = ["fs-store", "global", "sdk", "cli"];

function filesIn(folder, suffix) {
  return readdirSync(folder, { recursive: true })
    .filter((path) => path.endsWith(suffix))
    .map((path) => readFileSync(join(folder, path), "utf8"));
}

function specifiersIn(node) {
  const isImportCall = ts.isCallExpression(node) && node.expression.kind === ts.SyntaxKind.ImportKeyword;
  const own = isImportCall
    ? node.arguments[0]
    : (node.moduleSpecifier ?? (ts.isImportTypeNode(node) && node.argument.literal));
  const found = own && ts.isStringLiteral(own) ? [own.text] : [];
  node.forEachChild((child) => void found.push(...specifiersIn(child)));
  return found;
}

function importsIn(folder, suffix) {
  const specifiers = filesIn(folder, suffix).flatMap((text) =>
    specifiersIn(ts.createSourceFile("a.ts", text, ts.ScriptTarget.Latest)),
  );
  return [...new Set(specifiers)].filter((specifier) => !specifier.startsWith("."));
}

const packageOf = (specifier) => /^(?:@[^/]+\/)?[^/]+/.exec(specifier)[0];

describe.each(packages)("$name", ({ name, folder, manifest }) => {
  const imports = importsIn(join(folder, "src"), ".ts");

  test("imports only the mem packages below it", () => {
    const allowed = (MAY_IMPORT[name] ?? ["core"]).map((other) => `@mem/${other}`);
    expect(imports.map(packageOf).filter((other) => other.startsWith("@mem/") && !allowed.includes(other))).toEqual([]);
    expect(filesIn(join(folder, "src"), ".ts").filter((text) => /from "[./]+\/[\w-]+\/src\//.test(text))).toEqual([]);
  });

  test("declares what its build and its types import", () => {
    const declared = Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies });
    const used = [".js", ".d.ts"].flatMap((suffix) => importsIn(join(folder, "dist"), suffix)).map(packageOf);
    expect(used.filter((other) => !other.startsWith("node:") && !declared.includes(other))).toEqual([]);
  });

  test("pins its siblings exactly, because they share internal paths", () => {
    const siblings = Object.entries({ ...manifest.dependencies, ...manifest.devDependencies }).filter(([other]) =>
      other.startsWith("@mem/"),
    );
    expect(siblings.filter(([, range]) => range !== manifest.version)).toEqual([]);
  });

  test("uses each of its dependencies", () => {
    expect(Object.keys(manifest.dependencies ?? {}).filter((other) => !imports.map(packageOf).includes(other))).toEqual(
      [],
    );
  });

  test.skipIf(MAY_REACH_THE_MACHINE.includes(name))("reaches files and processes only through the contracts", () => {
    expect(imports.filter((specifier) => /^node:(?:fs|child_process|net|http)/.test(specifier))).toEqual([]);
  });

  test.skipIf(name === "cli")("never prints or exits", () => {
    expect(
      filesIn(join(folder, "src"), ".ts").filter((text) =>
        // An example in a doc comment may print.
        /^(?! *\*).*(?:\bconsole\.\w+\(|process\.(?:exit\(|stdout|stderr))/m.test(text),
      ),
    ).toEqual([]);
  });
});

test("the root lists every runtime dependency, which an install from git relies on", () => {
  const thirdParty = (dependencies = {}) => Object.entries(dependencies).filter(([name]) => !name.startsWith("@mem/"));
  const needed = Object.fromEntries(packages.flatMap(({ manifest }) => thirdParty(manifest.dependencies)));
  expect(Object.fromEntries(thirdParty(readManifest(REPOSITORY).dependencies))).toEqual(needed);
});

test("MemErrorCode names every code that is thrown, and no other", () => {
  const sources = packages.flatMap(({ folder }) => filesIn(join(folder, "src"), ".ts"));
  const union = sources.find((text) => text.includes("export type MemErrorCode"));
  const listed = [...union.matchAll(/\| "(\w+)"/g)].map(([, code]) => code);
  const rest = sources.filter((text) => text !== union).join("\n");
  const thrown = [...rest.matchAll(/(?:new MemError|fileError|\bfail)\(\s*"([a-z_]+)"/g)].map(([, code]) => code);
  expect(thrown.filter((code) => !listed.includes(code))).toEqual([]);
  expect(listed.filter((code) => !rest.includes(`"${code}"`))).toEqual([]);
});
