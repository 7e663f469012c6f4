import { rmSync } from "node:fs";
import { join } from "node:path";
import { createMemoryStore } from "@mem/core";
import { extract } from "@mem/extract";
import { createFsStorage, createGit } from "@mem/fs-store";
import { describe, expect, test } from "vitest";
import { ENABLED_CONFIG, scratchProject } from "../../../scripts/test-support/scratch.js";

const ITEM = "specs/20260101-cleanup";

/** Stores the red flag, does the work in a real repository (`null` deletes a file), and extracts. */
async function resolvedBugs(redflag, before, after, log = "Tidied up.") {
  const project = scratchProject({ ...ENABLED_CONFIG, ...before });
  const storage = createFsStorage({ root: project.root });
  await createMemoryStore({ storage }).create({ type: "redflag", ...redflag });
  const start = project.commit();
  for (const [path, text] of Object.entries<string | null>(after)) {
    if (text === null) rmSync(join(project.root, path));
    else project.write({ [path]: text });
  }
  project.write({
    [`${ITEM}/_execution-state.yml`]: `status: completed\nstart_commit: "${start}"\n`,
    [`${ITEM}/subtask-01.md`]: `# Subtask 01\n\n## Work Log\n\n${log}\n`,
  });
  project.commit();
  const git = createGit({ root: project.root, env: project.env });
  return (await extract({ storage, path: ITEM, git, proceed: true })).resolvedBugs;
}

async function confidence(...args: Parameters<typeof resolvedBugs>) {
  return (await resolvedBugs(...args))[0]?.confidence ?? "active";
}

describe("a bad pattern", () => {
  const redflag = {
    title: "Prices lose cents to parseFloat",
    description: "`readPrice` in src/price.js uses `parseFloat(text)`, which rounds badly.",
    body: "## Solution\n\nUse `toCents` instead.",
  };
  const source = (line) =>
    `// Reads prices.\nexport function readPrice(text) {\n  const price = ${line};\n  return price;\n}\n`;
  const buggy = source("parseFloat(text)");
  const before = { "src/price.js": buggy, "src/chart.js": "export const scale = (x) => parseFloat(x);\n" };

  test("replaced by the remedy is likely, with evidence", async () => {
    const [bug] = await resolvedBugs(redflag, before, { "src/price.js": source("toCents(text) /* was parseFloat */") });
    expect(bug).toMatchObject({ title: redflag.title, confidence: "likely" });
    expect(bug.memoryPath).toMatch(/^memories\/redflag\//);
    expect(bug.evidence).toMatch(/removes `parseFloat.*src\/price\.js.*adds the recommended `toCents`/);
  });

  test.each([
    ["rewritten another way", { "src/price.js": source("BigInt(text.replace('.', ''))") }, "likely"],
    [
      "replaced, and quoted by a new test",
      {
        "src/price.js": source("toCents(text)"),
        "test/price.test.js": "differs(readPrice(text), parseFloat(text));\n",
      },
      "likely",
    ],
    ["left alone in an edited file", { "src/price.js": `${buggy}export const zero = 0;\n` }, "possibly"],
    ["kept beside the remedy", { "src/price.js": `${buggy}export const tax = toCents("1");\n` }, "possibly"],
    [
      "moved to another file",
      { "src/price.js": source("parse(text)"), "src/parse.js": "export const parse = (s) => parseFloat(s);\n" },
      "possibly",
    ],
    ["given another variable", { "src/price.js": buggy.replaceAll("text", "raw") }, "possibly"],
    ["commented out", { "src/price.js": buggy.replace("  const", "  // const") }, "possibly"],
    ["in a renamed function", { "src/price.js": buggy.replace("readPrice", "priceOf") }, "possibly"],
    ["in a renamed file", { "src/price.js": null, "src/money.js": buggy }, "active"],
    ["reformatted", { "src/price.js": source("parseFloat(\n    text,\n  )") }, "active"],
    ["commented on", { "src/price.js": `// TODO: use toCents(text)\n${buggy}` }, "active"],
    [
      "beside an unused import of the remedy",
      { "src/price.js": `import { toCents } from "./x.js";\n${buggy}` },
      "active",
    ],
    ["mentioned in the docs", { "README.md": "src/price.js now uses `toCents`, not parseFloat.\n" }, "active"],
    ["removed only from another file", { "src/chart.js": "export const scale = (x) => toCents(x);\n" }, "active"],
  ])("%s", async (_, after, wanted) => {
    expect(await confidence(redflag, before, after)).toBe(wanted);
  });

  test("a general rule is resolved only when its last breach goes", async () => {
    const rule = { title: "Never pass shell=True to subprocess", description: "File names reach the shell." };
    const [unsafe, safe] = ["run(cmd, shell=True)\n", "run(cmd.split())\n"];
    const files = { "a.py": unsafe, "b.py": `import os\n${unsafe}` };
    expect(await confidence(rule, files, { "a.py": safe })).toBe("possibly");
    expect(await confidence(rule, files, { "a.py": safe, "b.py": safe })).toBe("likely");
  });

  test("examples in fenced blocks are read", async () => {
    const fenced = {
      title: "Sorting reorders the caller's list",
      body: "## Bad\n\n```js\nitems.sort(byName)\n```\n\n## Good\n\n```js\nitems.toSorted(byName)\n```",
    };
    const [old, fixed] = ["show(items.sort(byName));\n", "show(items.toSorted(byName));\n"];
    expect(await confidence(fenced, { "list.js": old }, { "list.js": fixed })).toBe("likely");
  });

  test("renaming the project's own function or setting fixes nothing", async () => {
    const racy = { title: "`loadUser` races with `maxRetries`" };
    const code = "function loadUser() {\n  return get({ maxRetries: 3 });\n}\nloadUser();\n";
    for (const name of ["loadUser", "maxRetries"]) {
      expect(await confidence(racy, { "a.js": code }, { "a.js": code.replaceAll(name, "other") })).toBe("possibly");
    }
  });

  test("a red flag learnt from this very work is not resolved by it", async () => {
    const own = { ...redflag, source: "20260101-cleanup" };
    expect(await confidence(own, before, { "src/price.js": source("toCents(text)") })).toBe("active");
  });
});

describe("a missing safeguard", () => {
  const redflag = {
    title: "`requests.get` without a timeout hangs the worker",
    description: "sync.py waits for ever on a dead host. Pass `timeout=`.",
  };
  const source = (a, b) => `def pull():\n    requests.get(A${a})\n    requests.get(B${b})\n`;
  const before = { "sync.py": source("", "") };

  test.each([
    ["put on every call", source(", timeout=5", ", timeout=5"), "likely"],
    ["put on one call of two", source(", timeout=5", ""), "possibly"],
    ["put on something else", `${source("", "")}\ndef wait():\n    lock.acquire(timeout=5)\n`, "possibly"],
  ])("%s", async (_, after, wanted) => {
    expect(await confidence(redflag, before, { "sync.py": after })).toBe(wanted);
  });

  test("counts only inside the function that lacks it", async () => {
    const flag = { title: "`saveOrder` can write half an order", description: "Wrap the writes in `withTransaction`." };
    const code = (a, b) => `function saveOrder() {\n  ${a}(write);\n}\nfunction saveUser() {\n  ${b}(write);\n}\n`;
    const files = { "db.js": code("run", "run") };
    expect(await confidence(flag, files, { "db.js": code("withTransaction", "run") })).toBe("likely");
    expect(await confidence(flag, files, { "db.js": code("run", "withTransaction") })).toBe("possibly");
  });
});

describe("a subtask's account", () => {
  const redflag = {
    title: "Session cache race logs users out",
    description: "Two refreshes collide in src/session.js.",
  };

  test.each([
    ["Fixed the session cache race that logs users out by serialising refreshes.", "likely"],
    ["- [x] Fix the session cache race that logged users out", "likely"],
    ["The race in the session cache\nis now resolved.", "likely"],
    ["Resolved `session-cache-race-logs-users-out`.", "likely"],
    ["The session cache race is fixed upstream, but we have not upgraded.", "possibly"],
    ["Partially fixed: fixed the session cache race for admin users.", "possibly"],
    ["Fixed a typo in the comment about the session cache race.", "possibly"],
    ["Fixed the avatar cache race that logs users out.", "possibly"],
    ["Fixed the session cache race.\n\nThe session cache race still happens under load.", "possibly"],
    ["The session cache race is not fixed.", "active"],
    ["We haven't yet fixed the session cache race.", "active"],
    ["We will fix the session cache race that logs users out.", "active"],
    ["The session cache race will be fixed next week.", "active"],
    ["- [ ] Fix the session cache race that logs users out", "active"],
    ["## Acceptance Criteria\n\n- The session cache race is fixed.", "active"],
    ["Fixed the session cache race. It was reverted the next day.", "active"],
    ["Fixed the header; saw the session cache race that logs users out.", "active"],
    ["Fixed the logo and noticed the session cache race.", "active"],
    ["Fixed the imports in src/session.js.", "active"],
    ["The session cache race needs a fixed delay to reproduce.", "active"],
  ])("%j is %s", async (log, wanted) => {
    expect(await confidence(redflag, {}, {}, log)).toBe(wanted);
  });

  test("the passage that a red flag was taken from does not resolve it", async () => {
    const log = "Fixed the session cache race that logs users out.";
    expect(await confidence({ ...redflag, body: `> ${log}` }, {}, {}, log)).toBe("active");
  });

  test("is doubted while the bad pattern stands", async () => {
    const flag = { title: "Session cache race logs users out", description: "src/session.js calls `cache.clear()`." };
    const files = { "src/session.js": "cache.clear();\n" };
    expect(await confidence(flag, files, {}, "Fixed the session cache race.")).toBe("possibly");
  });
});

test("changes that match only a red flag's tags and title are possibly a fix", async () => {
  const redflag = { title: "Expired coupons are accepted", tags: ["checkout"] };
  const after = { "checkout/apply.js": "if (coupon.expired) reject();\napply();\n" };
  expect(await confidence(redflag, { "checkout/apply.js": "apply();\n" }, after)).toBe("possibly");
});

describe("red flags as people write them", () => {
  test.each([
    [
      {
        title: "Deep copies drop dates",
        description: "Avoid `JSON.parse(JSON.stringify(x))`; use `structuredClone(x)`.",
      },
      "const copy = JSON.parse(JSON.stringify(order));",
      "const copy = structuredClone(order);",
    ],
    [
      { title: "`await` inside `forEach` drops errors", description: "Seen in src/a.js. Use a plain loop." },
      "rows.forEach(async (row) => await save(row));",
      "for (const row of rows) await save(row);",
    ],
    [
      {
        title: "Tokens are guessable",
        description: "createToken calls Math.random() on `seed`. Switch to crypto.randomUUID().",
      },
      "function createToken(seed) {\n  return seed + Math.random();\n}",
      "function createToken(seed) {\n  return seed + crypto.randomUUID();\n}",
    ],
    [
      {
        title: "Comments allow script injection",
        body: "`render` assigns to `innerHTML`.\n\n**Fix:** replace `innerHTML` with `textContent`.",
      },
      "function render(el, text) {\n  el.innerHTML = text;\n}",
      "function render(el, text) {\n  el.textContent = text;\n}",
    ],
    [
      { title: "TLS checks are off", description: "The client in src/a.js sets `rejectUnauthorized: false`." },
      "connect({ rejectUnauthorized: false });",
      "connect({ rejectUnauthorized: true });",
    ],
    [
      {
        title: "SQL injection in findUser",
        body: 'src/a.js builds `"... WHERE id = " + id`.\n\n## Solution\n\nUse `db.prepare()` with a placeholder.',
      },
      'function findUser(id) {\n  return db.exec("SELECT * FROM users WHERE id = " + id);\n}',
      'function findUser(id) {\n  return db.prepare("SELECT * FROM users WHERE id = ?").get(id);\n}',
    ],
    [
      { title: "readFileSync in src/a.js blocks the event loop", body: "## Solution\n\nUse `fs.promises.readFile`." },
      "const text = fs.readFileSync(path);",
      "const text = await fs.promises.readFile(path);",
    ],
    [
      {
        title: "Search fires on every keystroke",
        description: "src/a.js floods the API. Wrap the handler in `debounce()`.",
      },
      "input.on('key', search);",
      "input.on('key', debounce(search, 200));",
    ],
  ])("$title: a fix is likely, and an edit beside it is not", async (redflag, buggy, fixed) => {
    const before = { "src/a.js": `${buggy}\n` };
    expect(await confidence(redflag, before, { "src/a.js": `${fixed}\n` })).toBe("likely");
    expect(await confidence(redflag, before, { "src/a.js": `${buggy}\nlog(seed);\n` })).not.toBe("likely");
    expect(
      await confidence(redflag, before, { "src/a.js": null, "lib/b.js": `${"start();\n".repeat(30)}${buggy}\n` }),
    ).not.toBe("likely");
  });

  test("another use of a name from the Solution section is no remedy", async () => {
    const redflag = {
      title: "Orders of other people can be read",
      body: "In src/a.js.\n\n## Solution\n\nCheck `ownerId` first.",
    };
    expect(await confidence(redflag, { "src/a.js": "load();\n" }, { "src/a.js": "load();\nlog(ownerId);\n" })).toBe(
      "possibly",
    );
  });
});

describe("a red flag that the finder saved", () => {
  const redflag = {
    title: "The cart uses `parseFloat` on prices, which loses cents",
    body: '## Evidence\n\nRecorded under "Issues" in notes.md.\n\n- specs/old/notes.md:7\n  > It loses cents.',
    fields: { extracted_from: ["old#1234abcd"] },
  };
  const before = {
    "src/cart.js": "export const total = (a) => parseFloat(a.price);\n",
    "specs/old/notes.md": "Old.\n",
  };

  test("is not resolved by a change to the document that it cites", async () => {
    expect(await confidence(redflag, before, { "specs/old/notes.md": null })).toBe("active");
  });

  test("is resolved by a fix in the code", async () => {
    expect(await confidence(redflag, before, { "src/cart.js": "export const total = (a) => a.cents;\n" })).toBe(
      "likely",
    );
  });
});

test.each([
  ["removed", { "src/calc.js": "export const run = (text) => parse(text);\n" }, "possibly"],
  ["moved", { "src/calc.js": "export {};\n", "src/run.js": "const go = (s) => [eval(s)];\n" }, "active"],
])("a plain word that a terse title blames, %s", async (_, after, expected) => {
  const before = { "src/calc.js": "export const run = (text) => eval(text);\n" };
  expect(await confidence({ title: "Never use eval" }, before, after)).toBe(expected);
});
