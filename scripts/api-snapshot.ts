// npm run api [-- --check]: writes, or compares, each package's public API in its api.txt. It reads the built types.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";
import { publicSubpaths, publishedPackages } from "./workspace.js";

const libraries = publishedPackages().filter(({ manifest }) => publicSubpaths(manifest).length > 0);
const typesOf = (folder: string, subpath: string): string => join(folder, "dist", subpath, "index.d.ts");
const entryFiles = libraries.flatMap(({ folder, manifest }) =>
  publicSubpaths(manifest).map((subpath) => typesOf(folder, subpath)),
);
const program = ts.createProgram(entryFiles, {
  module: ts.ModuleKind.NodeNext,
  target: ts.ScriptTarget.ES2023,
  types: [],
});
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });

function resolved(symbol: ts.Symbol): ts.Symbol {
  return symbol.flags & ts.SymbolFlags.Alias ? checker.getAliasedSymbol(symbol) : symbol;
}

function exportsOf(file: string): ts.Symbol[] {
  const source = program.getSourceFile(file);
  const module = source && checker.getSymbolAtLocation(source);
  if (!module) throw new Error(`${file} is missing or exports nothing. Run \`npm run build\` first.`);
  return checker.getExportsOfModule(module).sort((a, b) => (a.name < b.name ? -1 : 1));
}

/** The top-level statements of this repository that declare a symbol. */
function statementsOf(symbol: ts.Symbol): ts.Node[] {
  return (symbol.declarations ?? [])
    .map((node) => (ts.isVariableDeclaration(node) ? node.parent.parent : node))
    .filter(
      (node) =>
        node.parent && ts.isSourceFile(node.parent) && !node.getSourceFile().fileName.includes("/node_modules/"),
    );
}

function print(symbol: ts.Symbol): string {
  const printed = statementsOf(symbol).map((node) =>
    printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()),
  );
  return printed.join("\n").replace(/^declare /gm, "");
}

const publicSymbols = new Set(entryFiles.flatMap(exportsOf).map(resolved));

/** A type that an export mentions is part of the promise, even when it has no export of its own. */
function collectUnexported(node: ts.Node, found: Set<ts.Symbol>): void {
  const named = ts.isIdentifier(node) ? checker.getSymbolAtLocation(node) : undefined;
  const symbol = named && resolved(named);
  if (symbol && !publicSymbols.has(symbol) && !found.has(symbol) && statementsOf(symbol).length > 0) {
    found.add(symbol);
    for (const statement of statementsOf(symbol)) collectUnexported(statement, found);
  }
  node.forEachChild((child) => collectUnexported(child, found));
}

const problems: string[] = [];
for (const { folder, manifest } of libraries) {
  const unexported = new Set<ts.Symbol>();
  const sections = publicSubpaths(manifest).map((subpath) => {
    const declarations = exportsOf(typesOf(folder, subpath)).map((exported) => {
      const symbol = resolved(exported);
      if (symbol.getDocumentationComment(checker).length === 0)
        problems.push(`${manifest.name}: ${exported.name} has no doc comment.`);
      for (const statement of statementsOf(symbol)) collectUnexported(statement, unexported);
      return print(symbol);
    });
    return [`// ${posix.join(manifest.name, subpath)}`, ...declarations].join("\n\n");
  });
  if (unexported.size > 0)
    sections.push(
      ["// Reached through the above, but not exported", ...[...unexported].map(print).sort()].join("\n\n"),
    );

  const [file, snapshot] = [join(folder, "api.txt"), `${sections.join("\n\n")}\n`];
  if (!process.argv.includes("--check")) writeFileSync(file, snapshot);
  else if (!existsSync(file) || readFileSync(file, "utf8") !== snapshot) {
    problems.push(
      `${manifest.name}: the public API differs from api.txt. If that is meant, run \`npm run api\` and add a changeset.`,
    );
  }
}

console.log(problems.join("\n") || `The public API of ${libraries.length} packages is as recorded.`);
process.exitCode = problems.length > 0 ? 1 : 0;
