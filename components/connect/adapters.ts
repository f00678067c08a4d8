// The tests run these lines against a real server.
export interface Snippet {
  title: string;
  code: string;
}

export interface Adapter {
  id: string;
  label: string;
  /** False where Holdfast learns of an action only afterwards. */
  canEnforce: boolean;
  summary: string;
  snippets: Snippet[];
  cannotSee: string;
  manual: string;
}

function claudeCode(url: string): Adapter {
  return {
    id: "claude-code",
    label: "Claude Code",
    canEnforce: true,
    summary:
      "Hooks ask the gate before each tool call. On Linux, a script runs confined, and what it really changes is judged afterwards.",
    snippets: [
      { title: "In the project's folder", code: `holdfast connect claude-code --url '${url}'` },
      { title: "To check the hooks, with a harmless call that is refused", code: "holdfast doctor" },
    ],
    cannotSee:
      "Where commands are not confined, it does not see what a program does once it runs. The first line says whether they are.",
    manual: "docs/claude-code.md",
  };
}

function codex(url: string): Adapter {
  return {
    id: "codex",
    label: "Codex",
    canEnforce: true,
    summary:
      "Hooks ask the gate before each tool call, and a patch is judged as the files that it changes. Start Codex again after you connect.",
    snippets: [
      { title: "In the project's folder", code: `holdfast connect codex --url '${url}'` },
      { title: "To check the hooks, and that Codex trusts them", code: "holdfast doctor" },
    ],
    cannotSee:
      "Commands are judged by their text and are not confined. It sees neither what a program does once it runs, nor its exit status.",
    manual: "docs/codex.md",
  };
}

function mcp(url: string, canLogIn: boolean): Adapter {
  const server = { command: "holdfast", args: ["mcp", "--url", url, "--", "YOUR_SERVER", "ITS_ARGUMENTS"] };
  // A token in the environment would be used in place of the login.
  const env = canLogIn ? undefined : { HOLDFAST_TOKEN: "THE_AGENTS_TOKEN", HOLDFAST_AGENT_KEY: "THE_AGENTS_KEY" };
  const settings = { mcpServers: { guarded: { ...server, env } } };
  return {
    id: "mcp",
    label: "MCP",
    canEnforce: true,
    summary:
      "Holdfast stands before any stdio server and gates its tool calls. The agent's role needs those tools under call.",
    snippets: [
      { title: "As a command", code: `holdfast mcp --url '${url}' -- YOUR_SERVER ITS_ARGUMENTS` },
      { title: "In an MCP client's settings", code: JSON.stringify(settings, null, 2) },
    ],
    cannotSee:
      "It knows that an argument is a path or a command only from the policy's tools map. Other messages pass unchecked.",
    manual: "docs/mcp.md",
  };
}

function sdk(url: string): Adapter {
  const code = `import { readFile } from "node:fs/promises";
import { Holdfast } from "holdfast/sdk";

const holdfast = new Holdfast({ url: ${JSON.stringify(url)} });
const task = await holdfast.openTask({ goal: "Read the README." });
await task.guard({ type: "file.read", path: "README.md" }, ({ path }) => readFile(path, "utf8"));
await task.finish({ ok: true });`;
  return {
    id: "sdk",
    label: "SDK",
    canEnforce: true,
    summary:
      "For agents in JavaScript or TypeScript. Wrap each action in guard, which acts only if the gate admits it.",
    snippets: [{ title: "agent.mjs", code }],
    cannotSee: "It sees only what your code passes through guard.",
    manual: "docs/sdk.md",
  };
}

function openTelemetry(url: string): Adapter {
  const code = `export OTEL_EXPORTER_OTLP_TRACES_ENDPOINT='${url}/v1/traces'
export OTEL_EXPORTER_OTLP_TRACES_PROTOCOL=http/protobuf
export OTEL_EXPORTER_OTLP_TRACES_HEADERS="Authorization=Bearer%20$HOLDFAST_TOKEN"`;
  return {
    id: "opentelemetry",
    label: "OpenTelemetry",
    canEnforce: false,
    summary: "If your agents already emit traces, point their exporter here. Each trace becomes a trajectory.",
    snippets: [{ title: "In the agent's environment", code }],
    cannotSee:
      "It sees nothing that has no span, and no content that the spans do not capture. These steps are unsigned.",
    manual: "docs/opentelemetry.md",
  };
}

function git(url: string): Adapter {
  return {
    id: "git",
    label: "Git",
    canEnforce: true,
    summary:
      "A pre-receive guard admits a push only with an unspent receipt for that ref and commit. The agent's role needs git.push under call.",
    snippets: [
      { title: "Where the repository is hosted", code: `holdfast git install --url '${url}' PATH_TO_REPOSITORY` },
      { title: "In the agent's clone, in place of git push", code: `holdfast git push --url '${url}' origin main` },
    ],
    cannotSee: "It sees pushes, and not the work that led to them. It needs a host that runs pre-receive hooks.",
    manual: "docs/git.md",
  };
}

function http(url: string, agent: string): Adapter {
  const step = { id: "task", agent, trajectory: "first-task", action: { type: "task", goal: "Say hello." } };
  const code = `curl '${url}/api/v1/actions' \\
  -H "Authorization: Bearer $HOLDFAST_TOKEN" \\
  -H 'Content-Type: application/json' \\
  -d '${JSON.stringify(step)}'`;
  return {
    id: "http",
    label: "Any language",
    canEnforce: true,
    summary: `Post each step before acting, and obey the verdict. This opens a task as ${agent}, so it needs that agent's token.`,
    snippets: [{ title: "A first step", code }],
    cannotSee: "It sees only the steps that your code sends. They are unsigned unless your code signs them.",
    manual: "docs/gate.md",
  };
}

const FILES: Adapter = {
  id: "import",
  label: "Files",
  canEnforce: false,
  summary:
    "Judge past runs: OTLP JSON, AgentLeak traces or step files, as a file, a folder or a .tar.gz. It needs no token.",
  snippets: [
    { title: "On the server, with its data folder", code: "holdfast import PATH_TO_TRACES --data DATA_FOLDER" },
  ],
  cannotSee: "It sees only what the files hold.",
  manual: "docs/import.md",
};

/** `url` is an origin and `agent` an id, so neither holds a quote. Words in capitals are for the reader to replace. */
export function adaptersFor(reader: { url: string; agent?: string; canLogIn?: boolean }): Adapter[] {
  const { url, agent = "YOUR_AGENT", canLogIn = false } = reader;
  return [
    claudeCode(url),
    codex(url),
    mcp(url, canLogIn),
    sdk(url),
    openTelemetry(url),
    git(url),
    http(url, agent),
    FILES,
  ];
}
