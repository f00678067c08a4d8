import { chmodSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { policyToYaml } from "../../lib/authoring/yaml/load.ts";
import { judgedToday } from "../../lib/services/steps/judge-today.ts";
import { serveHere } from "../faults/servers.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { expectVerified } from "../support/verify.ts";
import { pemOf, writeGateKeys } from "../verify/golden/keys.ts";
import { RECORDS, widePath } from "../verify/golden/wide/read.ts";
import { holdfast } from "./fixtures.ts";

const DEAD = { text: "Docs stay.", forbid: String.raw`touches(effect.delete, r"docs\**")` };

describeOnEmbedded("a released ledger with patterns that never fire", (fresh) => {
  test("is amended elsewhere, takes no new one, and still explains its old tasks", async () => {
    const location = await fresh();
    writeGateKeys(location.dataDir);
    for (const name of ["gate.key", "gate-next.key"]) chmodSync(join(location.dataDir, name), 0o600);
    await holdfast(location, "restore", widePath("backup.jsonl.gz"));
    const server = await serveHere(location);
    const { policy } = server.ledger.head.governance;
    expect(policy.roles.misspelt.scope.read).toEqual(["src\\**"]);

    const saved = (name, text) => (
      writeFileSync(join(location.dataDir, name), text, { mode: 0o600 }),
      join(location.dataDir, name)
    );
    const propose = (after) =>
      runCliAsync([
        "propose",
        "--title",
        "A change",
        "--policy",
        saved("policy.yaml", policyToYaml(after)),
        "--key",
        saved("ada.key", pemOf("ada")),
        "--url",
        server.url,
      ]);
    expect(await propose({ ...policy, name: "Renamed" })).toMatchObject({ status: 0, stderr: "" });
    const refused = await propose({ ...policy, rules: { ...policy.rules, docs: DEAD } });
    expect(refused.stderr.match(/never match/g)).toHaveLength(1);
    expect(refused.stderr).toMatch(/policy\.yaml:\d+:\d+: rules\.docs\.forbid/);

    const patched = await server.propose({ kind: "amendment", patch: { rules: { docs: DEAD } } }, "typist");
    expect(patched.body.error).toMatchObject({ code: "invalid", message: expect.stringContaining("never match") });
    await expect(server.openTask({ rules: { docs: DEAD } }, { agent: "typist" })).rejects.toThrow("never match");

    const task = RECORDS.find(({ terms }) => JSON.stringify(terms?.rules ?? {}).includes("\u00a0"));
    expect(await judgedToday(server.ledger, task)).toMatchObject({ verdict: "admit", upgradedTo: 2 });
    await expectVerified(server.ledger);
  });
});
