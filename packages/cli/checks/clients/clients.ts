import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, readlinkSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { type Scratch, scratchFolder, writeFiles } from "../../../../scripts/test-support/scratch.js";
import { type Move, type Step, startMockModel } from "./mock-model.js";

interface Client {
  /** Writes the client's own settings into the scratch HOME, and says how to start it. */
  prepare(project: Scratch, url: string, prompt: string): { argv: string[]; env: Record<string, string> };
  shell(command: string): Move;
  write(path: string, content: string): Move;
}

const MODULES = join(process.env.MEM_CLIENTS ?? "", "node_modules");

export const CLIENTS = {
  claude: {
    prepare: (_, url, prompt) => ({
      argv: [
        join(MODULES, `@anthropic-ai/claude-code-linux-${process.arch}/claude`),
        ...["-p", prompt, "--allowedTools", "Bash,Write,Skill,Agent", "--permission-mode", "default"],
      ],
      env: {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: "mock",
        DISABLE_AUTOUPDATER: "1",
        DISABLE_TELEMETRY: "1",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      },
    }),
    shell: (command) => ({ tool: "Bash", input: { command } }),
    write: (file_path, content) => ({ tool: "Write", input: { file_path, content } }),
  },
  codex: {
    prepare({ home, root }, url, prompt) {
      const config = [
        'model = "gpt-5.5"\nmodel_provider = "mock"\ncheck_for_update_on_startup = false',
        "[analytics]\nenabled = false\n[features]\nplugins = false\napps = false",
        `[model_providers.mock]\nname = "mock"\nbase_url = "${url}/v1"\nenv_key = "MOCK_KEY"\nwire_api = "responses"`,
        `[projects.${JSON.stringify(root)}]\ntrust_level = "trusted"`,
      ];
      writeFiles(home, { ".codex/config.toml": `${config.join("\n")}\n` });
      // A person approves hooks in Codex's own /hooks screen. This flag stands in for that.
      const flags = ["-s", "workspace-write", "--dangerously-bypass-hook-trust"];
      return {
        argv: [process.execPath, join(MODULES, "@openai/codex/bin/codex.js"), "exec", ...flags, prompt],
        env: { MOCK_KEY: "mock" },
      };
    },
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    write: (path, content) => ({
      tool: "apply_patch",
      input: `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch\n`,
    }),
  },
  gemini: {
    prepare({ home }, url, prompt) {
      const settings = {
        security: { auth: { selectedType: "gemini-api-key" } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
      };
      const file = join(home, ".gemini/settings.json");
      const installed = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
      writeFiles(home, { ".gemini/settings.json": JSON.stringify({ ...installed, ...settings }) });
      const flags = ["-m", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", prompt];
      return {
        argv: [process.execPath, join(MODULES, "@google/gemini-cli/bundle/gemini.js"), ...flags],
        env: { GEMINI_API_KEY: "mock", GOOGLE_GEMINI_BASE_URL: url, GEMINI_CLI_TRUST_WORKSPACE: "true" },
      };
    },
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    write: (file_path, content) => ({ tool: "write_file", input: { file_path, content } }),
  },
  copilot: {
    prepare: (_, url, prompt) => ({
      argv: [join(MODULES, `@github/copilot-linux-${process.arch}/copilot`), "-p", prompt],
      env: {
        // With a model provider of one's own, it needs no account.
        COPILOT_OFFLINE: "true",
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_MODEL: "mock",
        COPILOT_ALLOW_ALL: "true",
      },
    }),
    shell: (command) => ({ tool: "bash", input: { command, description: "Run" } }),
    write: (path, file_text) => ({ tool: "create", input: { path, file_text } }),
  },
  opencode: {
    prepare(_, url, prompt) {
      const mock = {
        npm: "@ai-sdk/openai-compatible",
        options: { baseURL: `${url}/v1`, apiKey: "mock" },
        models: { m: {} },
      };
      const switches = ["AUTOUPDATE", "MODELS_FETCH", "DEFAULT_PLUGINS", "LSP_DOWNLOAD"];
      return {
        argv: [join(MODULES, `opencode-linux-${process.arch}/bin/opencode`), "run", ...prompt.split(" ")],
        env: {
          ...Object.fromEntries(switches.map((name) => [`OPENCODE_DISABLE_${name}`, "1"])),
          OPENCODE_CONFIG_CONTENT: JSON.stringify({ provider: { mock }, model: "mock/m" }),
          npm_config_offline: "true",
        },
      };
    },
    shell: (command) => ({ tool: "bash", input: { command, description: "Run" } }),
    write: (filePath, content) => ({ tool: "write", input: { filePath, content } }),
  },
} satisfies Record<string, Client>;

/** Runs one headless turn of a real client against a mock model, and returns the requests that the model got. */
export async function runClient(
  host: keyof typeof CLIENTS,
  project: Scratch,
  prompt: string,
  steps: readonly Step[],
  flags: readonly string[] = [],
  folder = "",
): Promise<string[]> {
  assertIsolated();
  const model = await startMockModel(steps);
  const { argv, env } = CLIENTS[host].prepare(project, model.url, prompt);
  const [command = "", ...args] = [...argv, ...flags];
  const child = spawn(command, args, {
    cwd: join(project.root, folder),
    env: { ...project.env, ...env, TMPDIR: scratchFolder() },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: 240_000,
  });
  const [[status], ...output] = await Promise.all([once(child, "exit"), text(child.stdout), text(child.stderr)]);
  if (status !== 0) throw new Error(`${host} exited with ${status}:\n${output.join("\n")}`);
  return model.requests;
}

export function assertIsolated(): void {
  const outer = process.env.MEM_OUTER_NETWORK;
  if (outer && outer !== readlinkSync("/proc/self/ns/net") && Object.keys(networkInterfaces()).join() === "lo") return;
  throw new Error("A real client runs only in a network namespace of its own. Use `npm run test:clients`.");
}
