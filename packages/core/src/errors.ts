const MARKER = Symbol.for("mem.error");

/** The base of every error that mem throws on purpose. The message says what to do next. */
export class MemError extends Error {
  override readonly name: string = "MemError";
  /** Stable across releases, unlike the message. */
  readonly code: string;
  /** The file at fault, when there is one. */
  readonly file?: string;
  /** The 1-based line at fault, when it is known. */
  readonly line?: number;

  constructor(code: string, message: string, options: { cause?: unknown; file?: string; line?: number } = {}) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = code;
    if (options.file !== undefined) this.file = options.file;
    if (options.line !== undefined) this.line = options.line;
    Object.defineProperty(this, MARKER, { value: true });
  }

  /** Use this instead of `instanceof`: it also works when two copies of the package are installed. */
  static is(error: unknown, code?: string): error is MemError {
    if (!(error instanceof Error) || !(MARKER in error)) return false;
    return code === undefined || (error as unknown as MemError).code === code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
