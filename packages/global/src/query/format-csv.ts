import type { SqlResult, SqlValue } from "./sql-result.js";

const FORMULA = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/;
const NEGATIVE_NUMBER = /^-\d+(?:\.\d+)?$/;
// Some spreadsheets split at semicolons and tabs too.
const NEEDS_QUOTES = /[",;\t\r\n]/;

/** A header and one line a row. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function formatCsv({ columns, rows }: Pick<SqlResult, "columns" | "rows">): string {
  return [columns, ...rows].map((row) => `${row.map(formatCell).join(",")}\n`).join("");
}

function formatCell(value: SqlValue): string {
  if (value === null) return "";
  if (typeof value === "number") return String(value);
  const text = typeof value === "string" ? value : JSON.stringify(value);
  const safe = FORMULA.test(text) && !NEGATIVE_NUMBER.test(text) ? `'${text}` : text;
  return safe === "" || NEEDS_QUOTES.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}
