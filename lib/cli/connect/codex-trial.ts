// Asks the installed Codex which hooks it would run. Only it knows of managed settings, and how its version hashes a hook.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { isJsonObject, type JsonObject } from "../../core/records/json.ts";
import { findProgram } from "../../sdk/confine/availability.ts";
import { isOurs } from "../../sdk/hooks/settings.ts";
import { parseQuietly } from "../../sdk/parse-quietly.ts";

const ANSWER_MILLISECONDS = 30_000;

/** Undefined if Codex does not say. */
async function listHooks(program: string, cwd: string): Promise<JsonObject[] | undefined> {
  const child = spawn(program, ["app-server"], { cwd, stdio: ["pipe", "pipe", "ignore"] });
  const lines = createInterface({ input: child.stdout });
  const timer = setTimeout(() => lines.close(), ANSWER_MILLISECONDS);
  for (const source of [child, child.stdin]) source.on("error", () => lines.close());
  const requests = [
    { id: 1, method: "initialize", params: { clientInfo: { name: "holdfast-doctor", version: "1" } } },
    { method: "initialized" },
    { id: 2, method: "hooks/list", params: { cwds: [cwd] } },
  ];
  child.stdin.write(requests.map((request) => `${JSON.stringify(request)}\n`).join(""));
  try {
    for await (const line of lines) {
      const answer = parseQuietly(line);
      if (!isJsonObject(answer) || answer.id !== 2) continue;
      const [listed] = isJsonObject(answer.result) && Array.isArray(answer.result.data) ? answer.result.data : [];
      return isJsonObject(listed) && Array.isArray(listed.hooks) ? listed.hooks.filter(isJsonObject) : undefined;
    }
    return undefined;
  } finally {
    clearTimeout(timer);
    child.stdin.end();
    child.kill();
  }
}

/** With no Codex on the PATH there is nobody to ask, and no fault. */
export async function faultsByCodex(project: string, events: string[]): Promise<string[]> {
  const program = findProgram("codex", [project]);
  if (program === undefined) return [];
  const hooks = await listHooks(program, project);
  if (!hooks) return [`${program} did not list its hooks. Check that it starts in this project, and is up to date.`];
  const running = hooks
    .filter((hook) => isOurs(hook) && hook.enabled && (hook.trustStatus === "trusted" || hook.isManaged))
    .map(({ eventName }) => String(eventName).toLowerCase());
  const skipped = events.filter((event) => !running.includes(event.toLowerCase()));
  const advice = "Type /hooks in Codex to see why. An administrator may allow only managed hooks.";
  return skipped.length > 0 ? [`${program} will not run the hooks for ${skipped.join(", ")}. ${advice}`] : [];
}
