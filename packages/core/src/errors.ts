import type { MemErrorCode } from "./error-codes.js";

/** A storage adapter, or a later release, may bring codes of its own. */
type Code = MemErrorCode | (string & {});

const MARKER = Symbol.for("mem.error");

/** The base of every error that mem throws on purpose. The message says what to do next. */
export class MemError extends Error {
  override readonly name: string = "MemError";
  /** Stable across releases, unlike the message. */
  readonly code: Code;
  /** The file at fault, when there is one. */
  readonly file?: string;
  /** The 1-based line at fault, when it is known. */
  readonly line?: number;

  constructor(code: Code, message: string, options: { cause?: unknown; file?: string; line?: number } = {}) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = code;
    if (options.file !== undefined) this.file = options.file;
    if (options.line !== undefined) this.line = options.line;
    Object.defineProperty(this, MARKER, { value: true });
  }

  /** Makes `instanceof` work across copies of this class, which bundling and duplicate installs bring. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    // biome-ignore lint/complexity/noThisInStatic: a subclass must not claim every MemError
    return this === MemError ? MemError.is(value) : Function.prototype[Symbol.hasInstance].call(this, value);
  }

  /** Whether this is a `MemError`, and has this code if one is given. */
  static is(error: unknown, code?: Code): error is MemError {
    if (!(error instanceof Error) || !(MARKER in error)) return false;
    return code === undefined || (error as Error as MemError).code === code;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
