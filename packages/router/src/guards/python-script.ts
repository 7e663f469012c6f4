import type { Cause } from "@mem/core/internal/experience";

const HEAD = `#!/usr/bin/env python3
"""Runs in the project's root before an action; exit 1 blocks it.

--action is JSON, or plain words, or - to read either from stdin. mem parses the command line and passes its "calls",
the "files" that it writes, and those that are "removed". Without "calls", a "command" is taken as one program's words.
"""
import argparse, fnmatch, json, os, re, shlex, sys`;

const BODY = String.raw`

def spellings(file):
    """The path's parts from the project's root, as it is named and as links resolve it."""
    full = os.path.expanduser(file.replace("\\", "/").replace("\0", ""))
    for path in {os.path.relpath(full), os.path.relpath(os.path.realpath(full))}:
        yield [] if path == "." else path.split(os.sep)


def same(part, forbidden):
    """Either side may hold a wildcard."""
    return part == forbidden or any("*" in a and fnmatch.fnmatchcase(b, a) for a, b in ((part, forbidden), (forbidden, part)))


def is_under(file, forbidden):
    """As in .gitignore, a name without a slash matches at any depth."""
    for parts in spellings(file):
        names = ["/".join(parts[: i + 1]) for i in range(len(parts))] if "/" in forbidden else parts
        if parts[:1] != [".."] and any(name == forbidden or ("*" in forbidden and fnmatch.fnmatchcase(name, forbidden)) for name in names):
            return True
    return False


def overlaps(path, forbidden, holds):
    """Whether a wildcard names what is forbidden or, with holds, a folder has it inside."""
    wanted = forbidden.split("/")
    return any(
        (holds or len(parts) >= len(wanted)) and ".." not in parts and all(map(same, parts, wanted))
        and ("*" not in "".join(wanted[: len(parts)]) or "*" in path)
        for parts in spellings(path)
    )


def words_of(command):
    try:
        return shlex.split(command)
    except ValueError:  # An unclosed quote.
        return command.split()


def is_call_of(call, forbidden):
    program, *wanted = [re.sub(r"^\./(?=.)", "", word) for word in words_of(forbidden)]
    args = call["args"]
    # git stash push is no git push.
    if program == "git" and any(word[:1] != "-" for word in wanted) and not (args and args[0] in wanted):
        return False
    letters = lambda word: re.fullmatch(r"-[A-Za-z]{1,4}", word) and all("-" + letter in args for letter in word[1:])
    return program in call["programs"] and all(word in args or word.rstrip("/") in args or letters(word) for word in wanted)


def texts(action, *keys):
    values = [action.get(key) for key in keys]
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    return [item for item in items if isinstance(item, str) and item]


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--action", required=True)
    parser.add_argument("--context", default="{}")
    text = parser.parse_args().action
    text = sys.stdin.buffer.read().decode("utf-8", "replace") if text == "-" else text
    try:
        action = json.loads(text)
    except ValueError:
        action = None
    if not isinstance(action, dict):
        action = {"files": text.split(), "command": text}
    plain = [line.split() for line in texts(action, "command", "commands")]
    calls = action.get("calls", [{"programs": words[:1], "args": words[1:]} for words in plain])
    files, removed = set(texts(action, "files", "file_path", "path")), set(texts(action, "removed"))

    sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    touches = lambda path: any(is_under(file, path) or overlaps(file, path, file in removed) for file in files)
    objections = [(f"{path} is off limits.", "Leave it as it is") for path in FORBIDDEN_PATHS if touches(path)]
    for command in FORBIDDEN_COMMANDS:
        if any(is_call_of(call, command) for call in calls):
            objections.append((f"{command} must not be run.", "Find another way"))
    if action.get("unread"):
        objections.append(("The command line is too long or too deeply nested to check.", "Take smaller steps"))
    for objection, advice in objections:
        print(f"HARNESS_BLOCK: {objection}\nHARNESS_SUGGEST: {advice}, or ask the user first.")
    if not objections:
        print("HARNESS_OK")
    return 1 if objections else 0


try:
    sys.exit(main())
except Exception as error:  # Python would exit with 1, which means a block.
    print(error, file=sys.stderr)
    sys.exit(2)
`;

export function pythonScript(checks: readonly { cause: Cause; note: string }[]): string {
  const list = (name: string, kind: Cause["kind"]): string => {
    // A JSON string is also a Python string literal.
    const items = checks.flatMap(({ cause, note }) =>
      cause.kind === kind ? `    ${JSON.stringify(cause.subject)},  # ${note}\n` : [],
    );
    return `${name} = [${items.length > 0 ? "\n" : ""}${items.join("")}]`;
  };
  return `${HEAD}\n\n${list("FORBIDDEN_PATHS", "forbidden_path")}\n${list("FORBIDDEN_COMMANDS", "forbidden_command")}\n${BODY}`;
}
