import { expect, test } from "vitest";
import { fires, verdictOf } from "./support.js";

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

test.each(["$(", "`", '"', "a|", "<<a\n", "sudo ", "bash -c '", "echo x;", "cat <<a <<b\n$("])(
  "a very long run of %j is read in linear time",
  (piece) => {
    expect(fires(`${BLOCK}\nmatch_printed: true`, `Bash: ${PUSH}; ${piece.repeat(30_000)}`)).toBe(true);
  },
);
