// Opens the report as a local file in headless Chromium. Set SCREENSHOTS to a folder to keep a picture of each view.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { scratchProject } from "../../../../scripts/test-support/scratch.js";
import { livedInProject, memoryFile } from "../../test/report-project.js";

const { PATH = "", SCREENSHOTS } = process.env;
const QUIET = ["background-networking", "component-update", "sync", "quic", "gpu"].map((part) => `--disable-${part}`);
const VIEWS = [
  { name: "light", colorScheme: "light", width: 1080 },
  { name: "dark", colorScheme: "dark", width: 1080 },
  { name: "phone", colorScheme: "light", width: 360 },
] as const;

function findChromium(): string {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const found = names.flatMap((name) => PATH.split(delimiter).map((folder) => join(folder, name))).find(existsSync);
  if (found === undefined) throw new Error("This check needs Chromium on PATH.");
  return found;
}

/** Shows the project's report in every view, checks what holds for any report, and leaves it open. */
async function openReport(project, label) {
  const url = pathToFileURL(project.memJson(["report"]).json.path).href;
  const args = [...QUIET, "--no-first-run", "--host-resolver-rules=MAP * ~NOTFOUND"];
  const browser = await chromium.launch({ executablePath: findChromium(), args, env: project.env });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true });
  const [requests, complaints] = [[], []];
  page.on("request", (request) => requests.push(request.url()));
  page.on("console", (message) => complaints.push(message.text()));
  await page.goto(url);

  for (const { name, colorScheme, width } of VIEWS) {
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height: 800 });
    if (SCREENSHOTS) await page.screenshot({ path: join(SCREENSHOTS, `${label}-${name}.png`), fullPage: true });
    const { isDark, leastContrast, overflowing } = await page.evaluate(measure);
    expect({ name, isDark, overflowing }).toEqual({ name, isDark: colorScheme === "dark", overflowing: [] });
    expect(leastContrast).toBeGreaterThanOrEqual(4.5);
  }
  expect({ requests, complaints }).toEqual({ requests: [url], complaints: [] });
  return page;
}

/** Runs in the page. */
function measure() {
  const luminance = (color) =>
    color
      .match(/[\d.]+/g)
      .slice(0, 3)
      .reduce((sum, value, i) => sum + [0.2126, 0.7152, 0.0722][i] * ((value / 255 + 0.055) / 1.055) ** 2.4, 0);
  const ground = luminance(getComputedStyle(document.querySelector(".card")).backgroundColor);
  const elements = [...document.querySelectorAll("body *")];
  const inks = elements.map((element) => luminance(getComputedStyle(element).color));
  const edgeFor = (element) => (element.closest(".card") ?? document.documentElement).getBoundingClientRect().right;
  return {
    isDark: ground < 0.1,
    leastContrast: Math.min(...inks.map((ink) => (Math.max(ink, ground) + 0.05) / (Math.min(ink, ground) + 0.05))),
    overflowing: elements
      .filter((element) => element.getBoundingClientRect().right > edgeFor(element) + 1)
      .map((element) => element.outerHTML.slice(0, 80)),
  };
}

test("the charts are drawn to scale", async () => {
  const page = await openReport(await livedInProject(), "shop");
  const bars = page.locator("article", { hasText: "Most cited" }).locator("rect");
  const [first, third] = [await bars.nth(0).boundingBox(), await bars.nth(2).boundingBox()];
  expect(third.width / first.width).toBeCloseTo(17 / 34);

  const weeks = await page.locator(".plot circle").all();
  const [earliest, latest] = [await weeks[0].boundingBox(), await weeks[13].boundingBox()];
  expect([weeks.length, latest.x > earliest.x, latest.y < earliest.y]).toEqual([14, true, true]);
});

test("an empty project has advice in every card", async () => {
  const page = await openReport(scratchProject(), "empty");
  expect([await page.locator("article").count(), await page.locator("article .empty").count()]).toEqual([6, 6]);
});

test("users' text stays text, and the policy would stop a script that got through", async () => {
  const markup = ` "'></title></svg><img src=x onerror=alert(1)><script>alert(2)</script>`;
  const project = await livedInProject(markup, "<img src=x>");
  project.write({
    "memories/idea/wide.memory.md": memoryFile("W".repeat(500), new Date(0)),
    "memories/<img>.memory.md": "---\n[",
  });
  const page = await openReport(project, "markup");
  expect(await page.locator("img, script").count()).toBe(0);
  expect(await page.title()).toBe("<img src=x> · mem report");
  for (const title of ["Most cited", "Idle", "In conflict", "Overridden blocks", "Drafts"]) {
    const card = page.locator("article", { has: page.getByRole("heading", { name: title }) });
    expect(await card.innerText()).toContain("<script>alert(2)</script>");
  }
  await page.evaluate(() =>
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" })),
  );
  expect(await page.title()).not.toBe("ran");
});
