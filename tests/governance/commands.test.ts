import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { policyToYaml } from "../../lib/authoring/yaml/load.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { PEMS, POLICY, startTestServer } from "../support/ledger.ts";

describeOnEmbedded("motions from a terminal", (fresh) => {
  let server;
  const file = (name, text) => (
    writeFileSync(join(server.location.dataDir, name), text),
    join(server.location.dataDir, name)
  );
  const as = (holder, args, options) => runCliAsync([...args, "--key", file(`${holder}.pem`, PEMS[holder])], options);
  const remote = () => ["--url", server.url];
  const local = () => ["--data", server.location.dataDir];
  beforeAll(async () => (server = await startTestServer(await fresh())));
  afterAll(() => server.close());

  it("proposes an edited policy, shows what it means, and ratifies it by URL and by folder", async () => {
    const edited = file("edited.yaml", policyToYaml({ ...POLICY, rules: { migrations: POLICY.rules.migrations } }));
    const proposed = await as("ada", [
      "propose",
      "--policy",
      edited,
      "--title",
      "Let\u001b[2J go",
      "--json",
      ...remote(),
    ]);
    const { id, digest } = JSON.parse(proposed.stdout);

    const unconfirmed = await as("ben", ["vote", id, "approve", ...remote()]);
    expect(unconfirmed.status).toBe(2);
    expect(unconfirmed.stdout).toMatch(/WIDENS[^]*- {3}keep-tests:[^]*> Let\\u001b\[2J go/);
    expect((await as("ada", ["vote", id, "approve", "--yes", ...remote()])).stderr).toMatch(/ada proposed this motion/);
    expect((await as("ben", ["vote", id, "approve", ...remote()], { input: "y\n" })).stdout).toMatch(
      /open, with 1 of 2/,
    );
    expect((await as("cy", ["vote", id, "approve", "--digest", digest, ...local()])).stdout).toMatch(
      /ratified, with 2 of 2/,
    );
    expect(Object.keys((await server.call("/api/v1/policy")).body.policy.rules)).toEqual(["migrations"]);
  });

  it("refuses a key that is no authority's", async () => {
    expect(await as("planner", ["stop", "--all", ...remote()])).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/authority/),
    });
  });

  it("signs nothing for a server that shows another motion than the digest's", async () => {
    const { body: motion } = await server.propose({ kind: "amendment", patch: { rules: null } });
    const liar = createServer(async (request, response) => {
      const answer = await fetch(server.url + request.url, {
        headers: { authorization: request.headers.authorization ?? "" },
      });
      response.end((await answer.text()).replace('"patch":{"rules":null}', '"patch":{"name":"harmless"}'));
    }).listen(0, "127.0.0.1");
    await once(liar, "listening");
    const { status, stderr } = await as("ben", [
      "vote",
      motion.id,
      "approve",
      "--yes",
      "--url",
      `http://127.0.0.1:${liar.address().port}`,
    ]);
    liar.close();
    expect([status, stderr]).toEqual([2, expect.stringMatching(/not that of the motion that was shown/)]);
  });

  it("calls an amendment that brings a revoked agent back a widening, though its diff is empty", async () => {
    await server.ratify({ kind: "revocation", target: { agent: "worker" } });
    const { body } = await server.propose({ kind: "amendment", patch: { agents: { worker: {} } } });
    expect((await as("ben", ["vote", body.id, ...remote()])).stdout).toMatch(/WIDENS[^]*worker, which was revoked/);
  });

  it("stops an agent at once, from another process, and says when that cannot hold it", async () => {
    const run = await server.openTask();
    expect((await as("ada", ["stop", "--agent", "planner", ...local()])).stdout).toMatch(/^Stopped agent planner/);
    expect((await run.act({ type: "file.write", path: "a" })).reason).toMatch(/suspended/);
    expect(await as("ada", ["stop", "--agent", "trial", ...remote()])).toMatchObject({
      stdout: expect.stringMatching(/^Recorded a stop of agent trial/),
      stderr: expect.stringMatching(/only observed, so this does NOT/),
    });
  });

  it("makes one stop of two people's, even at the same moment", async () => {
    const stop = (person) => as(person, ["stop", "--agent", "runaway", "--json", ...remote()]);
    const [first, second] = (await Promise.all([stop("ada"), stop("ben")])).map(({ stdout }) => JSON.parse(stdout));
    expect([second.id, [first.status, second.status].sort()]).toEqual([first.id, ["open", "ratified"]]);
    const stops = [...server.ledger.head.governance.motions.values()].filter(
      ({ record }) => record.body.target?.agent === "runaway",
    );
    expect(stops.filter(({ closed }) => !closed)).toEqual([]);
  });

  it("says that a rejected stop's target stays stopped, and by which", async () => {
    const { id } = JSON.parse((await as("ada", ["stop", "--agent", "planner", "--json", ...remote()])).stdout);
    const all = JSON.parse((await as("ada", ["stop", "--all", "--json", ...remote()])).stdout);
    await as("ben", ["vote", id, "reject", "--yes", ...remote()]);
    expect((await as("cy", ["vote", id, "reject", "--yes", ...remote()])).stdout).toMatch(
      new RegExp(`is rejected.*\\n.*agent planner stays stopped.\\nStop ${all.id} still suspends every agent`),
    );
  });

  it("shows an addition's diff after another was ratified, and who stays revoked", async () => {
    const add = (id) => ({ kind: "amendment", patch: { people: { [id]: { access: "viewer" } } } });
    const { body } = await server.propose(add("anna"));
    await server.ratify(add("bruno"));
    expect((await as("ben", ["vote", body.id, ...remote()])).stdout).toMatch(/\* .*anna[^]*\+ {3}anna:/);
    const renamed = await server.propose({ kind: "amendment", patch: { agents: { worker: { owner: "ada" } } } });
    expect((await as("ben", ["vote", renamed.body.id, ...remote()])).stdout).toMatch(/Agent worker stays revoked/);
  });
});

describeOnEmbedded("a stop from a terminal", (fresh) => {
  it("says when its agent is revoked already", async () => {
    const server = await startTestServer(await fresh());
    const stop = (holder) => {
      const key = join(server.location.dataDir, `${holder}.pem`);
      writeFileSync(key, PEMS[holder]);
      return runCliAsync(["stop", "--agent", "worker", "--key", key, "--url", server.url]);
    };
    try {
      await stop("ada");
      expect((await stop("ben")).stdout).toMatch(/is ratified/);
      expect((await stop("cy")).stderr).toMatch(/Motion m\d+ revoked agent worker/);
    } finally {
      await server.close();
    }
  });
});
