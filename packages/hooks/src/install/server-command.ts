import { LAUNCHER_FOLDER } from "./hook-command.js";

/**
 * A command for a shared file that starts `mem mcp` from where the hooks find mem. Hosts start servers without a shell,
 * so Node does the search. It looks for `mem-hook`, because other programs are called `mem`. It has no `$`, which hosts expand.
 */
export function portableServerCommand(binFolder: string, more: readonly string[] = []): string[] {
  const script = [
    "const p = require('path'), { env, argv, platform, stderr, exit } = process, shell = platform == 'win32', bins = [];",
    `for (let up = p.resolve(argv[4] || env.CLAUDE_PROJECT_DIR || '.'), last; up != last; last = up, up = p.dirname(up)) bins.push(p.join(up, '${binFolder}'));`,
    `bins.push(...(env.PATH || '').split(p.delimiter), p.join(require('os').homedir(), '${LAUNCHER_FOLDER}'));`,
    "const bin = bins.find((bin) => require('fs').existsSync(p.join(bin, shell ? 'mem-hook.cmd' : 'mem-hook')));",
    "if (!bin) { stderr.write('mem is not installed.'); exit(1); }",
    "const [mem, ...args] = [p.join(bin, argv[1]), ...argv.slice(2)].map((word) => (shell ? JSON.stringify(word) : word));",
    "require('child_process').spawn(mem, args, { shell, stdio: 'inherit' }).on('exit', (code) => exit(code));",
  ];
  return ["node", "-e", script.join(" "), "mem", "mcp", ...more];
}
