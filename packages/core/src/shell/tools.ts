/** Whether a tool runs its `command` in a shell, as Bash, PowerShell, Monitor and an MCP server's terminal do. */
export function isShellTool(name: string): boolean {
  if (name === "Bash" || name === "Monitor") return true;
  return /shell|bash|terminal|exec|(?:run|start)[_-]?(?:command|process)/i.test(name.slice(name.lastIndexOf("__") + 1));
}

/** Whether a tool, as Claude Code names it, writes a file. */
export function isWritingTool(name: string): boolean {
  return name === "Edit" || name === "MultiEdit" || name === "NotebookEdit" || name === "Write";
}
