import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export const ROOT = resolve(import.meta.dirname, "../..");

/** A folder with these files, removed after the test. */
export function scratch(files = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "holdfast-sdk-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), content);
  }
  return folder;
}

/** A server for one test, to stand between a client and the gate. `handle` gets the request's body and `forward`. */
export async function standIn(gateUrl, handle) {
  const server = createServer(async (request, response) => {
    const raw = await text(request);
    const forward = async (to = gateUrl) => {
      const { method, headers } = request;
      const answer = await fetch(to + request.url, {
        method,
        headers: { authorization: headers.authorization ?? "" },
        body: raw || undefined,
      });
      return { status: answer.status, body: await answer.json() };
    };
    const answer = await handle({ body: raw ? JSON.parse(raw) : {}, path: request.url, forward });
    if (answer === "hang") return;
    if (answer === "drop") return void request.socket.destroy();
    const { status = 200, headers, body } = answer;
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** The steps that the ledger holds for a trajectory. */
export async function stepsOf(server, trajectory) {
  return server.ledger.transact(async (attempt) => [...(await attempt.lock(trajectory)).trajectory.steps.values()]);
}

export async function approve(server, id, choice = "approve") {
  return server.vote("ben", (await server.call(`/api/v1/motions/${id}`)).body, choice);
}

let amendments = 0;

/** Adds a rule that stops nothing, so that every state token goes stale. Gives its name. */
export async function changeRules(server) {
  const name = `added-${++amendments}`;
  const rule = { text: `Rule ${name} holds.`, forbid: `touches(effect.write, "${name}")` };
  await server.ratify({ kind: "amendment", patch: { rules: { [name]: rule } } });
  return name;
}

/** For programs that import `holdfast/sdk` as a user would. */
export function buildPackage() {
  execFileSync(process.execPath, [join(ROOT, "scripts/build.mjs"), "cli", "sdk"], { stdio: "pipe" });
}
