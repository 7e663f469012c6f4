/** A tool call as your agent made it. */
export interface ToolCall {
  id?: string;
  name: string;
  /** An object or its JSON text. For a shell, the command line or its argument list will do. */
  input?: unknown;
}

/**
 * Says what each of your tools is. Give the usual tool that it acts like, such as `"shell"`, `"write"` or `"edit"`,
 * or a function that turns its input into such a call.
 */
// biome-ignore lint/suspicious/noExplicitAny: each function names the type of its own tool's input
export type ToolMap = Readonly<Record<string, string | ((input: any) => Omit<ToolCall, "id">)>>;
