import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { CODEX } from "./programs.ts";

export const call = (name, input, namespace?) => ({
  type: "function_call",
  name,
  namespace,
  arguments: JSON.stringify(input),
});
export const shell = (cmd, options = {}) => call("exec_command", { cmd, login: false, ...options });
export const patchText = (...lines) => ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
export const patch = (...lines) => ({ type: "custom_tool_call", name: "apply_patch", input: patchText(...lines) });
/** The newer models call their tools from JavaScript. */
export const code = (tool, input) => ({
  type: "custom_tool_call",
  name: "exec",
  input: `text(await tools.${tool}(${JSON.stringify(input)}))`,
});

const settingsFor = (url) => `# The user's own settings.
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"

[analytics]
enabled = false

[feedback]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"
`;

/**
 * Sets Codex up on a machine, with a scripted model. A script is an async generator that yields a tool call and is given
 * what the tool answered. What it returns is the agent's last message, and what it throws fails the run.
 */
export async function setUpCodex(machine, moreSettings = "") {
  let run;
  let count = 0;
  const url = await machine.model(async (path, { input, client_metadata: metadata }) => {
    if (!path.endsWith("/responses")) return {};
    if (!run.threads.has(metadata.thread_id)) run.threads.set(metadata.thread_id, { script: run.scripts.shift()() });
    const thread = run.threads.get(metadata.thread_id);
    const output = input.findLast((item) => item.call_id === thread.call && item.type.endsWith("_output"))?.output;
    const { done, value } = await thread.script
      .next(Array.isArray(output) ? output.map((part) => part.text ?? part.type).join("\n") : output)
      .catch((error) => (run.errors.push(error), { done: true }));
    const id = (thread.call = `call_${++count}`);
    thread.isDone = done;
    const item = done
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: value ?? "Done." }] }
      : { ...value, call_id: id };
    return [
      { type: "response.created", response: { id } },
      { type: "response.output_item.done", item },
      { type: "response.completed", response: { id } },
    ];
  });
  mkdirSync(join(machine.home, ".codex"), { recursive: true });
  writeFileSync(join(machine.home, ".codex/config.toml"), settingsFor(url) + moreSettings);

  /** The first script is the main agent's, and the rest are its sub-agents'. No flag stands in for trusting the hooks. */
  return async ({ cwd, model = "gpt-5.5", sandbox = "danger-full-access", options = [], env = {} }, ...scripts) => {
    run = { scripts, threads: new Map(), errors: [] };
    const command = [...CODEX, "exec", "-m", model, "-s", sandbox, ...options, "Go on."];
    const { status, stderr } = await machine.run(command, { cwd, env: { ...env, SCRIPTED_KEY: "dummy" } });
    if (run.errors.length > 0) throw run.errors[0];
    const isWhole = scripts.length === 0 && [...run.threads.values()].every(({ isDone }) => isDone);
    if (status !== 0 || !isWhole) throw new Error(`Codex ended early, with status ${status}.\n${stderr}`);
  };
}
