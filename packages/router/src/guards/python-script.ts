import type { Cause } from "@mem/core/internal/experience";

const HEAD = `#!/usr/bin/env python3
"""Runs in the project's root before an action; exit 1 blocks it.

--action is JSON with "files", "file_path", "command" or "commands", or plain words, or - to read either from stdin.
"""
import argparse, fnmatch, json, os, shlex, sys`;

const BODY = String.raw`
WRITERS = {"rm", "mv", "tee", "touch", "truncate", "rmdir", "unlink"}
WRAPPERS = {"sudo", "env", "command", "exec", "time", "nohup", "then", "do"}


def calls_in(command, depth=0):
    """The simple commands of a shell line, each as its words. Quoted text is one word, so it is never a call."""
    lexer = shlex.shlex(command[:100000], posix=True, punctuation_chars="();<>|&\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    calls = [[]]
    try:
        for word in lexer:
            if word and not word.strip("();|&\n"):
                calls.append([])
            elif calls[-1] or not (word in WRAPPERS or "=" in word):
                calls[-1].append(word)
    except ValueError:
        pass  # An unclosed quote: judge what came before it.
    for call in filter(None, calls):
        call[0] = os.path.basename(call[0])
        yield call
        if call[0] in ("bash", "sh", "zsh") and len(call) > 2 and call[1].endswith("c") and depth < 3:
            yield from calls_in(call[2], depth + 1)


def written_by(call):
    operands = [word for word in call[1:] if not word.startswith("-")]
    yield from (after for before, after in zip(call, call[1:]) if before in (">", ">>", "&>", ">|"))
    if call[0] in WRITERS or call[:2] in (["git", "rm"], ["git", "mv"]):
        yield from operands
    elif call[0] == "sed" and any(word.startswith(("-i", "--in-place")) for word in call):
        yield from operands[1:]
    elif call[0] == "cp":
        yield from operands[-1:]


def is_under(file, forbidden):
    """As in .gitignore, a name without a slash matches at any depth."""
    full = file.replace("\\", "/").replace("\0", "")
    for path in {os.path.relpath(full), os.path.relpath(os.path.realpath(full))}:
        parts = path.split(os.sep)
        names = ["/".join(parts[: i + 1]) for i in range(len(parts))] if "/" in forbidden else parts
        matches = (name == forbidden or ("*" in forbidden and fnmatch.fnmatchcase(name, forbidden)) for name in names)
        if parts[0] != ".." and any(matches):
            return True
    return False


def is_call_of(call, forbidden):
    wanted = next(calls_in(forbidden), None)
    return bool(wanted) and call[0] == wanted[0] and all(word in call[1:] for word in wanted[1:])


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
    calls = [call for command in texts(action, "command", "commands") for call in calls_in(command)]
    files = texts(action, "files", "file_path", "path") + [file for call in calls for file in written_by(call) if file]

    sys.stdout.reconfigure(encoding="utf-8", errors="replace")
    paths = [path for path in FORBIDDEN_PATHS if any(is_under(file, path) for file in files)]
    commands = [command for command in FORBIDDEN_COMMANDS if any(is_call_of(call, command) for call in calls)]
    for path in paths:
        print(f"HARNESS_BLOCK: {path} is off limits.\nHARNESS_SUGGEST: Leave it as it is, or ask the user first.")
    for command in commands:
        print(f"HARNESS_BLOCK: {command} must not be run.\nHARNESS_SUGGEST: Find another way, or ask the user first.")
    if not paths and not commands:
        print("HARNESS_OK")
    return 1 if paths or commands else 0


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
