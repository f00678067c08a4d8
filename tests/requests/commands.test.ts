import { join } from "node:path";
import { beforeEach, expect, it, onTestFinished } from "vitest";
import { signerFromPem } from "../../lib/core/crypto/signature.ts";
import { requestProof } from "../../lib/server/api/request-proof.ts";
import { migration } from "../exceptions/support.ts";
import { scratch } from "../sdk/support.ts";
import { runCliAsync } from "../support/cli.ts";
import { startTestServer } from "../support/ledger.ts";
import { KEYS, PROJECT, push, TEAM } from "./support.ts";

let folder, server;
beforeEach(async () => {
  folder = scratch({ "omar.key": KEYS.omar, "dana.key": KEYS.dana });
  server = await startTestServer({ dataDir: join(folder, "data") }, TEAM);
  onTestFinished(() => server.close());
});

const as = (person, ...args) => runCliAsync([...args, "--key", join(folder, `${person}.key`), "--url", server.url]);

it("lets an owner approve a kind of command for a project, list it and take it back", async () => {
  const { act } = await server.openTask({ goal: "Ship the fix.", project: PROJECT });
  const { motion } = await act(push());
  expect((await as("dana", "requests")).stdout).toMatch(new RegExp(`${motion} +you +0 of 1 .* git push origin main`));
  const shown = (await as("dana", "vote", motion)).stdout;
  expect(shown).toMatch(/\| Ship the fix\.[^]*\| git push origin main[^]*A person sees each push[^]*--for project/);

  const tooLong = await as("dana", "vote", motion, "approve", "--for", "project", "--until", "91d", "--yes");
  expect(tooLong.stderr).toContain("at most 90 days");
  const { stdout } = await as("dana", "vote", motion, "approve", "--for", "project", "--yes");
  expect(stdout).toMatch(/without asking, any number of times, in project github.com\/acme\/shop[^]*is ratified/);

  const next = await server.openTask({ project: PROJECT });
  expect((await next.act(push())).standing).toBe(motion);
  expect(JSON.parse((await as("omar", "requests", "--json")).stdout)).toMatchObject({
    waiting: [],
    standing: [{ id: motion, uses: 1, givenBy: [{ id: "dana" }] }],
  });
  expect((await as("dana", "requests", "--take-back", motion)).stdout).toContain(`Took back ${motion}.`);
  expect((await next.act(push())).verdict).toBe("escalate");
});

it("takes an approver's reason to the agent, and refuses an owner where the rule does not name them", async () => {
  const { act } = await server.openTask();
  const { motion } = await act(migration());
  expect((await as("dana", "vote", motion, "approve", "--yes")).stderr).toContain("for their own agent");
  expect((await as("omar", "vote", motion, "approve", "--reason", "Fine.")).stderr).toContain(
    "--reason goes with reject",
  );
  await as("omar", "vote", motion, "reject", "--reason", "Use the ORM.", "--yes");
  expect(await act(migration())).toMatchObject({ verdict: "block", refusal: { by: "omar", reason: "Use the ORM." } });
});

it("takes a key under people for requests and nothing else, and no agent's token for their list", async () => {
  const amendment = { kind: "amendment", title: "Rename", reason: "", patch: { name: "other" } };
  const { id } = (await server.propose(amendment)).body;
  async function statusOf(path, payload) {
    const [method, body] = payload ? ["POST", JSON.stringify(payload)] : ["GET", undefined];
    const request = { ledger: server.ledger.head.governance.ledger, method, path, body: body ?? "" };
    const authorization = requestProof(request, signerFromPem(KEYS.omar), Math.floor(Date.now() / 1000));
    return (await fetch(server.url + path, { method, body, headers: { authorization } })).status;
  }
  expect(await statusOf("/api/v1/requests")).toBe(200);
  expect(await statusOf("/api/v1/requests?agent=%00")).toBe(400);
  expect(await statusOf(`/api/v1/motions/${id}`)).toBe(403);
  expect(await statusOf(`/api/v1/motions/${id}/withdrawal`, {})).toBe(401);
  expect(await statusOf("/api/v1/motions", amendment)).toBe(401);
  expect((await server.call("/api/v1/requests")).status).toBe(401);
});
