import { ROW, type SkillModel } from "../route/skill-model.js";

// In 32-bit words of this machine: the numbers of keys and cells, two doubles, the keys, the rows and the cells.
// The remembered runs follow as JSON, which only the likeliest skills' need decoding.
const HEADER_WORDS = 6;

export function packModel({ keys, rows, cells, memory, successes, profileLength }: SkillModel): ArrayBufferView[] {
  const json = new TextEncoder().encode(JSON.stringify(memory()));
  return [Int32Array.of(keys.length, cells.length), Float64Array.of(successes, profileLength), keys, rows, cells, json];
}

export function unpackModel(packed: Uint8Array): SkillModel {
  const bytes = aligned(packed);
  const { buffer, byteOffset } = bytes;
  const header = new DataView(buffer, byteOffset);
  const isLittle = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;
  const [keyCount, cellCount] = [header.getInt32(0, isLittle), header.getInt32(4, isLittle)];
  const keysAt = byteOffset + 4 * HEADER_WORDS;
  const cellsAt = keysAt + 4 * keyCount * (1 + ROW);
  let memory: ReturnType<SkillModel["memory"]> | undefined;
  return {
    successes: header.getFloat64(8, isLittle),
    profileLength: header.getFloat64(16, isLittle),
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
