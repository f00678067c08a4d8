import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { pollLogin } from "../../lib/services/enrolment/start-login.ts";
import { ratify } from "../halts/support.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { PEMS, startTestServer } from "../support/ledger.ts";
import { FLEET, newLaptop, PEOPLE_PEMS, start } from "./support.ts";

describeOnEmbedded("with key files", (fresh) => {
  test("a person enrols a laptop after seeing its terms, and an authority stops it", async () => {
    const server = await startTestServer(await fresh(), FLEET);
    onTestFinished(() => server.close());
    function holdfast(person, args, input) {
      const key = join(server.location.dataDir, `${person}.pem`);
      writeFileSync(key, { ...PEMS, ...PEOPLE_PEMS }[person]);
      return runCliAsync([...args, "--key", key, "--url", server.url], { input });
    }
    const laptop = newLaptop({ name: "air" });
    const { code } = await start(server.ledger, laptop);
    expect((await holdfast("planner", ["enrol", code])).stderr).toContain("or another listed person");
    expect((await holdfast("dana", ["enrol", code])).stderr).toContain("with --role: lead, reader");
    const declined = await holdfast("dana", ["enrol", code, "--role", "reader"], "n\n");
    for (const shown of [code, "air", laptop.held.key, laptop.held.token, "3 days"]) {
      expect(declined.stdout).toContain(shown);
    }
    expect((await pollLogin(server.ledger, code)).status).toBe("pending");
    const signed = await holdfast("dana", ["enrol", code, "--role", "reader"], "y\n");
    const { agent } = (await pollLogin(server.ledger, code)).credential;
    expect(signed).toMatchObject({ status: 0, stdout: expect.stringContaining(`Enrolled as ${agent}.`) });

    const stopped = await holdfast("ada", ["stop", "--agent", agent]);
    expect(stopped).toMatchObject({ status: 0, stderr: expect.not.stringContaining("Check the spelling") });
    const { id } = await ratify(server.ledger, { kind: "revocation", target: { all: true } });
    const { body: seenByAgent } = await server.call(`/api/v1/motions/${id}`);
    expect(seenByAgent.stop).toBeDefined();
    expect(JSON.stringify(seenByAgent)).not.toContain(agent);
  });
});
