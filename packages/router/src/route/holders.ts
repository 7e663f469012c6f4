/** How many skills have each feature, in 256ths. It is a hash table in one array, so that a cache can keep it as it is. */
export class SkillCounts {
  /** Changes with every count, so that what was worked out from them can be kept until then. */
  version = 0;

  /** The number of keys, then pairs of key and count. No key is 0, and the number of pairs is a power of two. */
  constructor(public table: Int32Array = new Int32Array(1 + 2 * 1024)) {}

  of(key: number): number {
    return (this.table[this.#slotOf(key) + 1] as number) / 256;
  }

  add(key: number, share: number): void {
    if (share === 0) return;
    const { table } = this;
    const slot = this.#slotOf(key);
    if (table[slot] === 0) table[0] = (table[0] as number) + 1;
    table[slot] = key;
    table[slot + 1] = (table[slot + 1] as number) + share * 256;
    this.version++;
    if ((table[0] as number) < 0.35 * table.length) return;
    this.table = new Int32Array(2 * table.length - 1);
    for (let at = 1; at < table.length; at += 2) this.add(table[at] as number, (table[at + 1] as number) / 256);
  }

  #slotOf(key: number): number {
    const { table } = this;
    const mask = (table.length >> 1) - 1;
    let pair = key & mask;
    while (table[1 + 2 * pair] !== key && table[1 + 2 * pair] !== 0) pair = (pair + 1) & mask;
    return 1 + 2 * pair;
  }
}

/** Makes the measure of a feature's rarity: near 0 when every skill has it, and 1 when only one does. */
export function rarityAmong(skills: number): (holders: number) => number {
  // In a catalogue of two, a word that both have would otherwise count for nothing.
  const catalogue = skills + 5;
  const idf = (holders: number): number => Math.log(1 + (catalogue - holders + 0.5) / (holders + 0.5));
  const rarest = idf(1);
  return (holders) => (holders <= 1 ? 1 : idf(holders) / rarest);
}
