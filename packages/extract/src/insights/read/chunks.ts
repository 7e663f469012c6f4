const CHUNK_CHARACTERS = 4000;
const TABLE_RULE = /^\s*\|?\s*:?-+:?\s*\|[\s|:-]*$/;

export interface Chunk {
  text: string;
  /** Add it to a line number in `text` to get the line in the file. */
  offset: number;
}

/**
 * The parser's time grows faster than its input on long lists, tables and runs of emphasis, so it gets pieces of
 * bounded size. They end between blocks where possible, and a table that is cut gets its header again.
 */
export function* chunksOf(lines: readonly string[]): Generator<Chunk> {
  let piece: string[] = [];
  let size = 0;
  let offset = 0;
  let header: string[] = [];
  for (const [index, line] of lines.entries()) {
    const startsBlock = /^#{1,6} /.test(line) || (lines[index - 1] === "" && /^\S/.test(line));
    const startsItem = /^(?:[-*+] |\d+[.)] )/.test(line) || header.length > 0;
    if (!line.includes("|")) header = [];
    if (size > CHUNK_CHARACTERS * (startsBlock ? 1 : startsItem ? 2 : 3)) {
      yield { text: piece.join("\n"), offset };
      piece = [...header];
      size = 0;
      offset = index - header.length;
    }
    if (header.length === 0 && line.length < 500 && TABLE_RULE.test(line)) header = [lines[index - 1] ?? "", line];
    piece.push(line);
    size += line.length + 1;
  }
  yield { text: piece.join("\n"), offset };
}
