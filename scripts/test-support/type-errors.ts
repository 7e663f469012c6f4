import ts from "typescript";

/** What the compiler says of a user's files, against the built types. `paths` leads an import to another copy of a package. */
export function typeErrors(files: string | string[], paths: Record<string, string[]> = {}): string {
  const program = ts.createProgram([files].flat(), {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2023,
    types: ["node"],
    paths,
  });
  return ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost({}));
}
