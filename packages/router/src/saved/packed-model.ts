import { concatBytes } from "@mem/core/internal";
import { ROW } from "../route/feature-table.js";
import type { SkillModel } from "../route/skill-model.js";

// In 32-bit words of this machine: the numbers of keys and cells, two doubles, the keys, the rows and the cells.
// The remembered runs follow as JSON, which only the likeliest skills' need decoding.
const HEADER_WORDS = 6;
const SPACE = 0x20;
const IS_LITTLE_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;

/** The result is a whole number of words, so that models can lie end to end. */
export function packModel({ keys, rows, cells, memory, successes, profileLength }: SkillModel): Uint8Array {
  const json = new TextEncoder().encode(JSON.stringify(memory()));
  const padding = new Uint8Array(-json.length & 3).fill(SPACE);
  const header = [Int32Array.of(keys.length, cells.length), Float64Array.of(successes, profileLength)];
  return joined([...header, keys, rows, cells, json, padding]);
}

export function joined(parts: readonly ArrayBufferView[]): Uint8Array {
  return concatBytes(parts.map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength)));
}

export function unpackModel(bytes: Uint8Array): SkillModel {
  const { buffer, byteOffset } = bytes;
  const header = new DataView(buffer, byteOffset);
  const [keyCount, cellCount] = [header.getInt32(0, IS_LITTLE_ENDIAN), header.getInt32(4, IS_LITTLE_ENDIAN)];
  const keysAt = byteOffset + 4 * HEADER_WORDS;
  const cellsAt = keysAt + 4 * keyCount * (1 + ROW);
  let memory: ReturnType<SkillModel["memory"]> | undefined;
  return {
    successes: header.getFloat64(8, IS_LITTLE_ENDIAN),
    profileLength: header.getFloat64(16, IS_LITTLE_ENDIAN),
    keys: new Int32Array(buffer, keysAt, keyCount),
    rows: new Float32Array(buffer, keysAt + 4 * keyCount, keyCount * ROW),
    cells: new Uint32Array(buffer, cellsAt, cellCount),
    memory() {
      memory ??= JSON.parse(new TextDecoder().decode(bytes.subarray(cellsAt + 4 * cellCount - byteOffset)));
      return memory as NonNullable<typeof memory>;
    },
  };
}

/** A storage may give a part of a larger buffer, at any offset. */
export function aligned(bytes: Uint8Array): Uint8Array {
  return bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
}
