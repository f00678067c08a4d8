import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { digestAt, signAndVote } from "../../lib/cli/motions/ballot.ts";
import { describeMotion } from "../../lib/cli/motions/describe.ts";
import { withSigningSession } from "../../lib/cli/motions/signing-session.ts";
import { scratch } from "../sdk/support.ts";
import { PEMS, POLICY, startTestServer } from "../support/ledger.ts";

it("shows an authority what an exception would admit, and checks that against the digest", async () => {
  const folder = scratch({ "ben.key": PEMS.ben });
  const roles = { lead: { ...POLICY.roles.lead, confine: true } };
  const labels = { customer: { patterns: ["cus_[0-9]{6}"], allow: ["file:**"] } };
  const server = await startTestServer({ dataDir: join(folder, "data") }, { roles, labels });
  onTestFinished(() => server.close());
  const { act } = await server.openTask();
  const command = "touch migrations/1.sql # \u001b[2J\n# Digest: forged";
  const shell = await act({ type: "shell", command, confined: false });
  await act({ type: "shell", command: "./generate", confined: true }, { id: "run" });
  const changes = await act({ type: "changes", of: "run", creates: ["migrations/2.sql"], deletes: ["old.js"] });
  const labelled = await act({ type: "file.write", path: "migrations/3.sql", content: "drop cus_123456" });

  expect((await server.call(`/api/v1/motions/${shell.motion}`)).body).not.toHaveProperty("escalated");
  await withSigningSession({ key: join(folder, "ben.key"), url: server.url, data: "" }, async (session) => {
    const shown = async ({ motion }) => describeMotion(session, await session.read(motion));
    expect(await shown(shell)).toContain(
      "OUTSIDE confinement:\n  | touch migrations/1.sql # \\u001b[2J\n  | # Digest: forged\n",
    );
    expect(await shown(changes)).toMatch(
      /\| create migrations\/2.sql\n.*\| delete old.js[^]*\| .\/generate[^]*matches the motion's/,
    );
    expect(await shown(labelled)).toMatch(/\| drop \[masked:customer\][^]*on the gate's word/);
    expect(JSON.stringify(await session.read(labelled.motion))).not.toMatch(/cus_123456|salt/);

    const motion = await session.read(shell.motion);
    expect(digestAt(session, motion)).toBe(motion.digest);
    motion.escalated.action.command = "ls";
    expect(() => digestAt(session, motion)).toThrow("another action");

    await server.ratify({ kind: "amendment", patch: { labels: { late: { patterns: ["2\\.sql"] } } } });
    const masked = await session.read(changes.motion);
    expect(describeMotion(session, masked)).not.toContain("2.sql");
    expect(await signAndVote(session, masked, { vote: "approve" })).toMatchObject({
      status: "ratified",
      isMasked: true,
    });
  });
});
