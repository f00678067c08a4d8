import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openLedger } from "../../lib/ledger/open.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnPostgres } from "../support/databases.ts";
import { expectVerified } from "../support/verify.ts";
import { pemOf } from "../verify/golden/keys.ts";
import { fixturePath, fromDump, holdfast, unpack } from "./fixtures.ts";

const saved = (home, name, text) => (writeFileSync(join(home, name), text, { mode: 0o600 }), join(home, name));
const asBen = (home) => ["--key", saved(home, "ben.key", pemOf("ben"))];
const IMPORTED = { id: "task", agent: "planner", trajectory: "imported", action: { type: "task", goal: "Work." } };

/** Each command's arguments, and a kind of record that it writes. */
const WRITERS = {
  propose: [({ home }) => ["--title", "Forget it", "--erase", "done", ...asBen(home)], "motion"],
  vote: [({ home, expected }) => [expected.motions.stop, "approve", "--yes", ...asBen(home)], "vote"],
  stop: [({ home }) => ["--agent", "planner", ...asBen(home)], "vote"],
  import: [({ home }) => [saved(home, "steps.jsonl", JSON.stringify(IMPORTED))], "step"],
  invite: [() => ["ivo"], "upgrade"],
};

async function expectUpgradeBy(command, released) {
  const { location, expected } = released;
  const [argumentsOf, kind] = WRITERS[command];
  await holdfast(location, command, ...argumentsOf(released));
  const ledger = await openLedger(location);
  try {
    const sql = `SELECT kind FROM records WHERE "index" >= $1 ORDER BY "index"`;
    const added = (await ledger.database.query(sql, [expected.tables.records.length])).map((row) => row.kind);
    expect(added.lastIndexOf("upgrade")).toBe(0);
    expect(added).toContain(kind);
    await expectVerified(ledger);
  } finally {
    await ledger.close();
  }
}

describe("on a data folder of release 0.1.0, with no server", () => {
  test.each(Object.keys(WRITERS))("%s first upgrades the ledger", (command) =>
    expectUpgradeBy(command, unpack("embedded")),
  );
});

describeOnPostgres("on a dump of release 0.1.0, with no server", (fresh) => {
  test("commands that start together upgrade the ledger once", async () => {
    const released = fromDump(await fresh());
    await Promise.all(Object.keys(WRITERS).map((command) => expectUpgradeBy(command, released)));
  });
});

describe.each(["embedded", "postgres"])("the bundles that release 0.1.0 exported (%s)", (made) => {
  test("verify", async () => {
    const { keyFile, checkpointFile, home, expected } = unpack(made);
    const verify = async (name, ...rest) => {
      const trust = ["--key", keyFile, ...rest];
      return JSON.parse((await runCliAsync(["verify", fixturePath(made, name), ...trust, "--json"])).stdout);
    };
    const { records, payloads } = expected.tables;
    const witness = join(home, "witness/witness.pub");
    expect(await verify("whole.jsonl", "--since", checkpointFile, "--witness", witness)).toMatchObject({
      ok: true,
      records: records.length,
      checked: { contents: payloads.length, skipped: 0 },
    });
    expect(await verify("trajectory.jsonl")).toMatchObject({
      ok: true,
      asked: { trajectory: "live" },
      checked: { decisions: 6, skipped: 0 },
    });
  });
});
