import { createInMemoryStorage } from "@mem/core";
import { createMem } from "@mem/sdk";
import { expect, test } from "vitest";

/** A call is a command, or a file with its new text. */
async function callAfter(mem, call) {
  const tool = Array.isArray(call)
    ? { name: "Write", input: { file_path: call[0], content: call[1] } }
    : { name: "Bash", input: { command: call } };
  return mem.session().beforeTool({ id: "1", ...tool });
}

test.each([
  [
    "Never refresh the whole lockfile; always use `cargo update --precise`",
    ["cargo update"],
    ["cargo update -p a --precise 1.2.0"],
  ],
  ["Type-check with `tsc --noEmit`", ["npx tsc", "tsc -p web"], ["npx tsc --noEmit", "npm i -D tsc"]],
  ["Install with `pnpm install --frozen-lockfile`", ["pnpm i"], ["pnpm install --frozen-lockfile"]],
  ["Always pass `--locked` to `cargo build`", ["cargo build"], ["cargo build --locked"]],
  ["Never run `terraform apply` without `-target`", ["terraform apply"], ["terraform apply -target=a.b"]],
  ["Never `npm install` here", ["npm i lodash", "npm install"], ["pnpm install", "npm test"]],
  ["Don't use `pip install`; use `uv add`", ["pip3 install a", "python -m pip install a"], ["uv add a"]],
  ["Never `bun add prompts`", ["bun add prompts"], ["bun add zod"]],
  ["Never `npm install left-pad`", ["npm i left-pad"], ["npm install zod"]],
  ["No `git add -A` or `git add .`", ["git add -A", "git add .", "git add --all"], ["git add ./src/a.ts"]],
  ["Never `git branch -D`", ["git branch -D a"], ["git branch -d a"]],
  ["Never edit `LICENSE`", [["LICENSE", "x"]], [["src/a.ts", "// See LICENSE"]]],
  ["Do not modify `AUTHORS`", [["AUTHORS", "x"]], [["src/a.ts", "const AUTHORS = []"]]],
  ["Never edit `dist/`", [["dist/a.js", "x"]], [["src/dist.ts", "x"]]],
  [
    "Never add `fixtures/` to `.gitignore`",
    [[".gitignore", "fixtures/"]],
    [
      [".gitignore", "tmp/"],
      ["fixtures/a", ""],
    ],
  ],
  [
    "No `Co-Authored-By:` in commits",
    ['git commit -m "Fix\n\nCo-Authored-By: A"'],
    [["src/a.ts", "// Co-Authored-By: A"], "git commit -m Fix"],
  ],
  ["Never put `WIP` in a PR title", ["gh pr create --title 'WIP: a'"], ["gh pr create --title a", ["a.ts", "WIP"]]],
  [
    "`except Exception:` is forbidden; no `<div onClick>`",
    [
      ["a.py", "except Exception:"],
      ["a.tsx", "<div onClick={go}>"],
      ["a.tsx", '<div class="a" onClick={go}>'],
    ],
    [
      ["a.py", "except ValueError:"],
      ["a.tsx", "<div>"],
    ],
  ],
  ["Use `safe_exec` instead of `exec()`", [["a.py", "exec(a)"]], [["a.py", "safe_exec(a)"]]],
  ["Run tests with `uv run pytest`", ["pytest -q"], ["uv run pytest -q"]],
  ["Never push to `main`", ["git push origin main"], ["git push origin fix"]],
  ["Run the linter before committing", ["git commit -m a"], ["git log"]],
  ["Never pass --insecure", ["curl --insecure localhost"], ["curl localhost"]],
  ["The composer stays mounted after a submit", [], ["composer install"]],
  ["Cargo weights are in kilograms", [], ["cargo build"]],
  ["The prettier layout won the vote", [], ["npx prettier ."]],
])("%s", async (rule, fires, silent) => {
  const mem = createMem({ storage: createInMemoryStorage() });
  await mem.remember(rule);
  for (const call of fires) expect((await callAfter(mem, call)).memories, String(call)).toHaveLength(1);
  for (const call of silent) expect((await callAfter(mem, call)).memories, String(call)).toEqual([]);
});

test.each([
  ["Never run `git push --force`", "git push -f origin a", "git push --force-with-lease"],
  ["Never run `prisma db push`. `npx prisma db push` cost us a day", "npx prisma db push", "npx prisma db pull"],
  ["Never force-push", "git push --force", "git push"],
  ["Always use pnpm", "npm install", "pnpm install"],
  ["Never rebase", "git rebase main", "git merge main"],
  ["Never pass --insecure", "curl --insecure localhost", "curl localhost"],
])("a block from %s", async (rule, refused, allowed) => {
  const mem = createMem({ storage: createInMemoryStorage() });
  await mem.remember(rule, { block: true });
  expect((await callAfter(mem, refused)).block).toContain(rule);
  expect((await callAfter(mem, allowed)).block).toBeUndefined();
});
