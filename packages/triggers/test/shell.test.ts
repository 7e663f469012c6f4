import { expect, test } from "vitest";
import { call, fires, verdictOf } from "./support.js";

const RULE = "events: PreToolUse\ntrigger_pretool: Bash:git push.*--force";
const BLOCK = `${RULE}\nenforce: block`;
const PUSH = "git push --force";

test.each([
  `echo "${PUSH}"`,
  `echo ${PUSH} >> notes.md`,
  `printf '%s\\n' '${PUSH}' | tee notes.md`,
  `git commit -m "never ${PUSH}"`,
  `git -C a commit -am 'docs: ${PUSH}' && git status`,
  `git commit --message="${PUSH}"`,
  `git commit -m "$(cat <<'EOF'\nDon't \`${PUSH}\` (ever)\nEOF\n)"`,
  `git commit -F - <<EOF\n${PUSH}\nEOF`,
  `cat > notes.md <<-'END'\n\t${PUSH}\n\tEND\nls`,
  `gh pr create --title x --body "no ${PUSH}"`,
  `grep -rn "${PUSH}" docs`,
  `git commit -m "$(echo ${PUSH})"`,
  `ls # then ${PUSH}`,
  `bash -c "echo \\"${PUSH}\\""`,
  `echo '$(${PUSH})'`,
  `rg -t md "${PUSH}"`,
  `rg -nA 3 --glob '*.md' -- "${PUSH}" docs`,
  `grep --include X "${PUSH}" -r .`,
  `grep -r -e x -e "${PUSH}" .`,
  `git log -S "${PUSH}" --oneline`,
  `git log -G"${PUSH}"`,
  `git grep -n "${PUSH}"`,
  `sed -i 's/${PUSH}/git push/' README.md`,
  `mem triggers test "Bash: ${PUSH}"`,
  `node_modules/.bin/mem remember --title "Never ${PUSH}"`,
  `wc -l $(grep -rl "${PUSH}" .)`,
  `cat <<EOF\nOn $(date): never ${PUSH}\nEOF`,
])("%j only prints or records it", (command) => {
  expect(verdictOf(BLOCK, `Bash: ${command}`).reason).toBe("printed-text");
  expect(verdictOf(`${BLOCK}\nmatch_printed: true`, `Bash: ${command}`).enforce).toBe("block");
});

test.each([
  "cd a && git -C b push --force",
  "git --no-pager -c a=b push origin --force",
  "sudo -u me env A=1 /usr/bin/git  'push' --force",
  "git \\\n  push \\\n  --force",
  `bash -c "${PUSH}"`,
  `sh -lc 'cd a; git -C b push --force'`,
  `bash -c "bash -c \\"git -C b push --force\\""`,
  `eval "${PUSH}"`,
  `echo "${PUSH}"; ${PUSH}`,
  `echo done&&${PUSH}`,
  `echo "$(${PUSH})"`,
  `echo \`${PUSH}\``,
  `echo "${PUSH}" | sh`,
  `echo "${PUSH}" | cat | bash`,
  `(echo "${PUSH}") | sh`,
  `{ echo "${PUSH}"; echo ls; } | sh`,
  `bash <(echo "${PUSH}")`,
  `eval "$(echo ${PUSH})"`,
  `$(echo ${PUSH})`,
  `bash <<EOF\n${PUSH}\nEOF`,
  `cat <<EOF | sh\n${PUSH}\nEOF`,
  `cat <<EOF\n$(${PUSH})\nEOF`,
  `cat <<EOF\nx\nEOF\n${PUSH}`,
  `echo $((1 << 2))\n${PUSH}`,
  `echo a#b; ${PUSH}`,
  `ssh host "${PUSH}"`,
  `git commit -m "it's done" && ${PUSH}`,
  `if true; then git -C b push --force; fi`,
  `g"i"t pu'sh' --for\\ce`,
  `git.exe push --force`,
  `rg x . && ${PUSH}`,
  `${"cd a && ".repeat(20_000)}git -C b push --force`,
])("%j runs it", (command) => {
  expect(verdictOf(BLOCK, `Bash: ${command}`).enforce).toBe("block");
});

test.each([
  ["(?<!sudo )apt install", "sudo apt install jq", false],
  ["(?<!sudo )apt install", "cd a && apt install jq", true],
  ["npm test(?!.*tail)", "npm test 2>&1 | tail", false],
  ["git push(?!.*--dry-run)", "git -C a push", true],
  ["^pip install", ".venv/bin/pip install a", false],
])("the plain form does not undo what %s rules out: %j, %s", (pattern, command, expected) => {
  expect(fires(`events: PreToolUse\ntrigger_pretool: Bash:${pattern}`, `Bash: ${command}`)).toBe(expected);
});

test.each([
  ["git push", "--dry-run", "git push --dry-run && git push", true],
  ["git push", "--dry-run", "git push; npm publish --dry-run", true],
  ["git push", "--dry-run", "git push # no --dry-run", true],
  ["git push", "--dry-run", "git push | grep -- --dry-run", true],
  ["git push", "--dry-run", "bash -c 'git push --dry-run; git push'", true],
  ["git push", "--dry-run", "git status && git push --dry-run | cat", false],
  [String.raw`(^|;|&&)\s*git push`, "--dry-run", "git push --dry-run; git push", true],
  ["git push(?!.*--dry-run)", "", "git push && git push --dry-run", true],
  ["^(?!.*--dry-run)git push", "", "cd a && sudo git push", true],
  ["git push.*--force", "", "git push && npm i --force", false],
  ["git push.*-f", "", "git push | tail -f", false],
  ["curl.*(ba)?sh", "", "curl example.com | sudo bash", true],
  [String.raw`curl.*\| *sh`, "", "ls && curl example.com | sh", true],
  ["cd prod.*rm -rf", "", "cd prod && rm -rf a", true],
  ["npm test(?!.*tail)", "", "npm test | tail", false],
  ["npm test", "tail", "npm test | tail", false],
  ["npm test", String.raw`\| tail`, "npm test | tail", false],
  ["npm test", "cd web", "cd web && npm test", false],
  ["npm test", "cd web", "(cd web && ls); npm test", true],
  ["npm test", "^CI=1", "CI=1 bash -c 'npm test'", false],
])("a block on %s that excludes %j, on %j: %s", (pattern, excluded, command, expected) => {
  const fields = `events: PreToolUse\nenforce: block\ntrigger_pretool: Bash:${pattern}`;
  expect(fires(excluded ? `${fields}\nexclude_pretool: Bash:${excluded}` : fields, `Bash: ${command}`)).toBe(expected);
  if (excluded) expect(fires(`${fields}\ntrigger_negative: ${excluded}`, `Bash: ${command}`)).toBe(expected);
});

test.each([
  [{ unless: ["--dry-run"] }, "git push; npm publish --dry-run", true],
  [{ unless: ["--dry-run"] }, "git push # --dry-run", true],
  [{ unless: ["--dry-run"] }, "git push --dry-run", false],
  [{ unless: ["cd docs"] }, "cd docs && git push", false],
  [{ containing: ["--force"] }, "git push && npm i --force", false],
  [{ containing: ["main"] }, "TO=main; git push origin $TO", true],
])("a block that runs git push with %j, on %j: %s", (narrowing, command, expected) => {
  const when = JSON.stringify({ runs: ["git push"], ...narrowing });
  expect(fires(`enforce: block\nwhen: ${when}`, `Bash: ${command}`)).toBe(expected);
});

test.each([
  ["& npm.cmd publish", true],
  ['& "C:\\Program Files\\nodejs\\npm.cmd" publish', true],
  ["cd C:\\shop\\; npm `\n  publish", true],
  ['pwsh -NoProfile -Command "npm publish"', true],
  ["if ($ok) { npm publish }", true],
  ['Write-Host "npm publish"', false],
])("in PowerShell, %j: %s", (command, expected) => {
  for (const trigger of ["events: PreToolUse\ntrigger_pretool: Bash:^npm publish", 'when: {"runs": ["npm publish"]}'])
    expect(fires(`enforce: block\n${trigger}`, call("PowerShell", { command }))).toBe(expected);
});

test("a line that is too deep to read is denied", () => {
  const command = `${"$(".repeat(40)}git -C a push --force${")".repeat(40)}`;
  expect(verdictOf(BLOCK, `Bash: ${command}`)).toMatchObject({
    enforce: "block",
    matched: { unchecked: expect.any(String) },
  });
});

test("advice still fires on printed text, unless it opts out", () => {
  expect(fires(RULE, `Bash: echo "${PUSH}"`)).toBe(true);
  expect(fires(`${RULE}\nmatch_printed: false`, `Bash: echo "${PUSH}"`)).toBe(false);
});

test.each([
  ["git commit.*WIP", 'git commit -m "WIP"'],
  [String.raw`\.env`, "echo KEY=1 > .env"],
  [String.raw`\.env`, "grep KEY .env"],
  [String.raw`\.env`, "grep -eKEY .env"],
])("a block on %s holds for %j, where the match starts outside the printed text", (pattern, command) => {
  expect(fires(`events: PreToolUse\nenforce: block\ntrigger_pretool: Bash:${pattern}`, `Bash: ${command}`)).toBe(true);
});

// A line that cannot be read is denied too, so `fired` alone would not show that it was read.
test.each([
  ...["`", '"', "a|", "<<a\n", "sudo ", "bash -c '", "echo x;"].map((piece) => [piece, { fired: false }]),
  ...["$(", "cat <<a <<b\n$("].map((piece) => [
    piece,
    { fired: true, matched: { unchecked: expect.stringContaining("too deeply nested") } },
  ]),
])(
  "a very long run of %j hides no command before it, and denies a harmless one only when it is too deep",
  (piece, harmless) => {
    const before = (start) => verdictOf(BLOCK, `Bash: ${start}; ${piece.repeat(30_000)}`);
    expect(before(PUSH)).toMatchObject({ fired: true, matched: { pretoolSubstring: PUSH } });
    expect(before("git push --tags; ls --force")).toMatchObject(harmless);
  },
);
