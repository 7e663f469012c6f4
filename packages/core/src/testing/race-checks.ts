import assert from "node:assert/strict";
import type { Storage } from "../storage/storage.js";
import { bytesOf, type Check, pathsIn, read, textOf, write } from "./case.js";

const RACERS = 4;
const ROUNDS = 25;

async function race<T>(
  open: () => Promise<Storage>,
  racer: (storage: Storage, id: number) => Promise<T>,
): Promise<T[]> {
  const handles = await Promise.all(Array.from({ length: RACERS }, open));
  return Promise.all(handles.map(racer));
}

async function repeat(action: (round: number) => Promise<unknown>): Promise<void> {
  for (let round = 0; round < ROUNDS; round++) await action(round);
}

const increment = (current: Uint8Array | undefined): Uint8Array => bytesOf(String(Number(textOf(current) ?? 0) + 1));

export const raceChecks: Record<string, Check> = {
  "racing updates lose no increment": async (storage, open) => {
    await race(open, (own) => repeat(() => own.update("count", increment)));
    await Promise.all(Array.from({ length: ROUNDS }, () => storage.update("count", increment)));
    assert.equal(await read(storage, "count"), String((RACERS + 1) * ROUNDS));
  },

  "racing appends and updates keep every line whole and in order": async (storage, open) => {
    const line = (id: number, round: number): string => `${id}:${round}:${"x".repeat(5000)}`;
    const rewrite = (own: Storage, text: string): Promise<void> =>
      own.update("log", (current) => bytesOf(`${textOf(current) ?? ""}${text}\n`));
    await race(open, (own, id) =>
      repeat((round) => (id === 0 ? rewrite(own, line(id, round)) : own.append("log", line(id, round)))),
    );
    const lines = (await read(storage, "log"))?.split("\n") ?? [];
    for (let id = 0; id < RACERS; id++) {
      const expected = Array.from({ length: ROUNDS }, (_, round) => line(id, round));
      assert.ok(
        lines.filter((found) => found.startsWith(`${id}:`)).join() === expected.join(),
        `racer ${id} lost or tore a line`,
      );
    }
  },

  "a reader sees the old content or the new, never a mix": async (storage, open) => {
    const versions = ["a".repeat(200_000), "b".repeat(100_000)];
    await write(storage, { file: versions[0] ?? "" });
    await race(open, (own, id) =>
      repeat(async (round) => {
        if (id < 2) await write(own, { file: versions[(id + round) % 2] ?? "" });
        else assert.ok(versions.includes((await read(own, "file")) ?? ""), "a reader saw a partial write");
      }),
    );
  },

  "of racing moves to one destination, exactly one wins": async (storage, open) => {
    await write(storage, Object.fromEntries(Array.from({ length: RACERS }, (_, id) => [`from-${id}/file-${id}`, "x"])));
    const won = await race(open, (own, id) =>
      own.move(`from-${id}`, "to").then(
        () => true,
        () => false,
      ),
    );
    assert.equal(won.filter(Boolean).length, 1);
    assert.deepEqual(await pathsIn(storage, "to"), [`to/file-${won.indexOf(true)}`]);
    assert.equal((await pathsIn(storage)).length, RACERS);
  },

  "an update that races with a move of its folder is not lost": async (storage, open) => {
    await write(storage, { "live/count": "0" });
    await race(open, (own, id) =>
      repeat((round) => (id === 0 && round === 10 ? own.move("live", "moved") : own.update("live/count", increment))),
    );
    const counts = await Promise.all(
      ["live/count", "moved/count"].map(async (path) => Number((await read(storage, path)) ?? 0)),
    );
    assert.equal((counts[0] ?? 0) + (counts[1] ?? 0), RACERS * ROUNDS - 1);
  },

  "emptying a folder does not disturb a writer in it": async (storage, open) => {
    await race(open, (own, id) =>
      repeat((round) => own.update(`a/b/${id}`, () => (round % 2 === 0 ? bytesOf("x") : undefined))),
    );
    assert.equal((await pathsIn(storage)).length, RACERS);
  },
};
