import type { HostDefinition, RowReader } from "../hosts/contract.js";
import type { Turn } from "./turn.js";

/** Hands each row of one transcript to its host's reader. A row shows whose it is, so a file's tail can be read alone. */
export function createRowReader(turn: Turn, hosts: readonly HostDefinition[]): Required<RowReader> {
  const readers = hosts.flatMap(({ transcripts }) =>
    transcripts ? { transcripts, reader: transcripts.createReader(turn) } : [],
  );
  return {
    read: (row) => readers.find(({ transcripts }) => transcripts.owns(row))?.reader.read(row) ?? [],
    finish: () => readers.flatMap(({ reader }) => reader.finish?.() ?? []),
  };
}
