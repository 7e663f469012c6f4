import { MemError, messageOf } from "@mem/core/internal";

/** SQLSTATEs of a connection that was lost or refused: broken, shutting down, starting up, or one too many. */
const UNAVAILABLE = /^(?:08|57P0[1235]|53300|25P03)/;
const LOCK_NOT_AVAILABLE = "55P03";

/** By SQLSTATE, or by its class. */
const ADVICE: Readonly<Record<string, string>> = {
  "28": "Check the pool's user and password.",
  "3D000": "Create the database, or check its name.",
  "42501": "Grant the role this right. The first use creates the tables, so it needs a role that may do that.",
  "42P01": "The tables were dropped while in use. Restore them, or open the storage again to start empty.",
  "25006": "Connect to a server that takes writes.",
  "53100": "Free some space on the server and try again.",
  "22P05": "Use a database whose encoding is UTF8.",
};

/** None of these errors names a `file`: loaders would skip that one file and go on as if the rest were there. */
export function explained(cause: unknown, step: "connect" | "query" | "commit"): MemError {
  const state = sqlState(cause);
  const detail = describe(cause);
  const fail = (code: string, message: string): MemError => new MemError(code, message, { cause });
  if (state === LOCK_NOT_AVAILABLE) {
    return fail("storage_busy", "Another writer held this path in PostgreSQL for too long. Try again.");
  }
  if (state !== undefined && !UNAVAILABLE.test(state)) {
    const advice = ADVICE[state] ?? ADVICE[state.slice(0, 2)] ?? "The server's log may say more.";
    return fail("storage_failed", `PostgreSQL refused: ${detail}. ${advice}`);
  }
  return step === "commit"
    ? fail(
        "storage_unconfirmed",
        `PostgreSQL did not confirm a write (${detail}). It was stored whole or not at all. Check before repeating it.`,
      )
    : fail("storage_unavailable", `Cannot reach PostgreSQL (${detail}). Check that it is running, then try again.`);
}

/** Only the server's own errors have a severity. Node's have a `code` too, such as EPIPE. */
function sqlState(error: unknown): string | undefined {
  return error instanceof Error && "severity" in error && "code" in error ? String(error.code) : undefined;
}

/** A host with several addresses fails with an AggregateError that has no message. */
function describe(error: unknown): string {
  return messageOf(error instanceof AggregateError ? (error.errors[0] ?? error) : error);
}
