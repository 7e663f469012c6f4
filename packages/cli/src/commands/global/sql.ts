import { plural } from "@mem/core/internal";
import { formatCsv, type SqlResult, type SqlValue } from "@mem/global";
import type { Reply } from "../../command.js";
import { table } from "../../terminal/layout.js";
import { print, printAside, printJson } from "../../terminal/output.js";
import { dim, yellow } from "../../terminal/style.js";
import { shortCell } from "./format.js";

export interface SqlFlags {
  format: "table" | "json" | "csv";
  limit: number;
  timeout: number;
  json?: boolean;
}

const WIDEST_CELL = 100;

export function replyWithRows(result: SqlResult, { format, json: asJson }: SqlFlags): Reply | undefined {
  const { columns, rows, truncated } = result;
  const records = rows.map((row) => Object.fromEntries(columns.map((column, i) => [column, row[i]])));
  const json = { columns, rows: records, truncated };
  if (asJson) return { json, text: "" };
  if (format === "json") printJson(json);
  else print(format === "csv" ? formatCsv(result).slice(0, -1) : formatTable(result));
  if (truncated)
    printAside(`${yellow("warning")} Only the first ${plural(rows.length, "row")}. Raise --limit for more.`);
  return undefined;
}

function formatTable({ columns, rows }: SqlResult): string {
  const cell = (value: SqlValue): string =>
    value === null ? dim("NULL") : shortCell(typeof value === "string" ? value : JSON.stringify(value), WIDEST_CELL);
  const cells = rows.map((row) => row.map(cell));
  return `${table(cells, columns)}\n${dim(plural(rows.length, "row"))}`;
}
