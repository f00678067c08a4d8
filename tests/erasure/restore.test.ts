import { appendFileSync, cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { backUp } from "../../lib/ledger/backup/back-up.ts";
import { ErasureList } from "../../lib/ledger/erasures/list.ts";
import { erasuresOfFile } from "../../lib/ledger/erasures/read-file.ts";
import { ledgerIn, openLedger, verifierKeyOf } from "../../lib/ledger/open.ts";
import { caughtUp } from "../../lib/ledger/projections/projector.ts";
import { erasuresAmong } from "../../lib/ledger/read/erasures.ts";
import { proposeExpiry } from "../../lib/core/transitions/expiry.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { listTrajectories } from "../../lib/services/review/list-activity.ts";
import { pseudonymOf } from "../../lib/services/subjects/find-subject.ts";
import { ratify, recover } from "../halts/support.ts";
import { expectSound } from "../approvals/support.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { foundTestLedger } from "../support/ledger.ts";
import { copyOf } from "../support/rows.ts";
import { collect, expectVerified } from "../support/verify.ts";
import { observe, say } from "../trajectory/support.ts";
import { faultsOf, readable, stepWith, uncutNote } from "./support.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";

const ERASED = ["by-motion", "by-subject", "by-age", "later-by-motion", "later-by-age"];

describeOnEachDatabase("erasures that came after a backup", (fresh, kind) => {
  let location, ledger, putBack, id;
  let now = Date.now() - 60_000;
  const file = (name) => join(location.dataDir, name);
  const save = async (name, lines) => writeFileSync(file(name), `${(await collect(lines)).join("\n")}\n`);
  const expire = (trajectory) =>
    ledger.transact(async (attempt) => {
      const loaded = await attempt.lock(trajectory);
      attempt.stage((stage) => {
        const state = { governance: stage.governance, trajectory: loaded.trajectory };
        stage.expire(loaded, proposeExpiry(state, stage.place(loaded)));
      });
    });

  beforeAll(async () => {
    location = await fresh();
    ledger = await foundTestLedger(location, {}, { clock: () => now });
    id = ledger.head.governance.ledger;
    const doomed = await stepWith(ledger, { name: "Doomed Onefold" }, { trajectory: "by-motion" });
    await stepWith(ledger, { name: "Doomed Twofold" }, { trajectory: "by-subject", subject: "doomed-4471" });
    await stepWith(ledger, { name: "Doomed Threefold" }, { trajectory: "by-age" });
    const kept = await stepWith(ledger, { name: "Lasting Name" }, { trajectory: "kept" });
    await uncutNote(ledger, [doomed], "A doomed note.");
    await uncutNote(ledger, [doomed, kept], "It named Doomed Onefold.");
    await uncutNote(ledger, [doomed, kept], "A lasting note.");
    await save("earlier.jsonl", backUp(ledger).lines);
    putBack = await copyOf(ledger.database, ["subjects", "destroyed_texts"]);

    for (const trajectory of ERASED.slice(3)) await stepWith(ledger, {}, { trajectory });
    for (const trajectory of ["by-motion", "later-by-motion"]) await ratify(ledger, { kind: "erasure", trajectory });
    await ratify(ledger, { kind: "erasure", subject: "doomed-4471" });
    await ratify(ledger, { kind: "amendment", patch: { retention: { max: "1s" } } });
    now += 2000;
    for (const trajectory of ["by-age", "later-by-age"]) await expire(trajectory);
    await save("later.jsonl", backUp(ledger).lines);
    await save("bundle.jsonl", (await readBundle(ledger)).lines);
  });
  afterAll(() => ledger.close());

  async function expectStillErased(after) {
    expect([...(await erasuresAmong(after, [...ERASED, "kept"])).keys()].sort()).toEqual(ERASED.toSorted());
    expect(await pseudonymOf(after, "doomed-4471")).toBeUndefined();
    await recover(after);
    for (const trajectory of ERASED) await observe(after, [say("A doomed latecomer.")], { trajectory, from: 9 });
    const content = await readable(after);
    expect(content).not.toMatch(/doomed/i);
    expect(content).toMatch(/Lasting Name[^]*A lasting note/);
    expect((await caughtUp(after)).behind).toBe(0);
    expect((await listTrajectories(after, {})).rows.map((row) => row.id)).toContain("kept");
    expect(await faultsOf(after)).toEqual([]);
    expect((await expectVerified(after)).notProved.join()).toContain("asked for 5 of the erasures");
    await expectSound(after, { trajectory: "later-by-age" });
    const lines = (await collect((await readBundle(after)).lines)).map((line) => JSON.parse(line));
    expect(() => verifyIndependently(lines, verifierKeyOf(after.head.governance))).not.toThrow();
  }

  async function restoreInto(files, ...args) {
    const target = await fresh();
    for (const name of ["gate.key", ...files]) cpSync(file(name), join(target.dataDir, name));
    const env = target.databaseUrl ? { DATABASE_URL: target.databaseUrl } : {};
    const run = await runCliAsync(["restore", file("earlier.jsonl"), "--data", target.dataDir, ...args], { env });
    expect(run).toMatchObject({ status: 0 });
    const restored = await openLedger(target);
    await expectStillErased(restored).finally(() => restored.close());
    return run;
  }

  test.runIf(kind === "embedded")("are left out by a restore in a folder that lists them", async () => {
    const { stdout } = await restoreInto(["erasures.jsonl"]);
    expect(stdout).toMatch(/knows of 5 erased trajectories.\nLeft out, because erased since the backup: .*by-age/);
    expect(stdout).toContain("1 text that quoted them");
  });

  test.runIf(kind === "postgres")("are left out on a new machine that is given a later backup", async () => {
    const { stderr } = await restoreInto([], "--erasures", file("later.jsonl"));
    expect(stderr).toContain("did not know of, its content is back");
  });

  test("are told of by a bundle, a list as an editor saves it, and a backup that is cut short", async () => {
    const idsIn = async (name) => (await erasuresOfFile(file(name), id)).erasures.flatMap((one) => one.trajectories);
    writeFileSync(file("saved.txt"), `\ufeff${readFileSync(file("erasures.jsonl"), "utf8").replaceAll("\n", "\r\n")}`);
    for (const name of ["bundle.jsonl", "saved.txt"]) expect((await idsIn(name)).sort()).toEqual(ERASED.toSorted());
    const later = readFileSync(file("later.jsonl"), "utf8");
    writeFileSync(file("cut.jsonl"), later.slice(0, later.indexOf('\\"kind\\":\\"expiry')));
    expect((await idsIn("cut.jsonl")).sort()).toEqual(["by-motion", "by-subject", "later-by-motion"]);
    expect((await erasuresOfFile(file("cut.jsonl"), id)).caveat).toContain("damaged after");
    await expect(erasuresOfFile(file("later.jsonl"), "0".repeat(64))).rejects.toThrow("of another ledger");
    await expect(erasuresOfFile(file("verifier.key"), id)).rejects.toThrow("none of the files that tell of erasures");
  });

  test("are listed past a line that a crash cut short, but a damaged line stops the gate", async () => {
    const list = new ErasureList(location.dataDir, id);
    const whole = readFileSync(list.path, "utf8");
    const before = await collect(list.read());
    appendFileSync(list.path, whole.slice(0, 40));
    await list.append([before[0]]);
    expect(await collect(list.read())).toEqual([...before, before[0]]);
    writeFileSync(list.path, whole.replace("trajectories", "trajectorie"));
    rmSync(file("erasures.checked"));
    await expect(ledgerIn(ledger.database, ledger.keyring)).rejects.toThrow("erased content could come back");
    rmSync(list.path);
    await ledgerIn(ledger.database, ledger.keyring);
    expect((await collect(list.read())).flatMap((one) => one.trajectories).sort()).toEqual(ERASED.toSorted());
  });

  test("are made again when an older database is put back, before it is used", async () => {
    await putBack();
    expect(await readable(ledger)).toContain("Doomed Twofold");
    const after = await ledgerIn(ledger.database, ledger.keyring);
    expect(await readable(after)).not.toMatch(/doomed/i);
    expect(after.halts).toMatchObject([{ cause: "rollback" }]);
    await expectStillErased(after);
    expect((await ledgerIn(ledger.database, ledger.keyring)).halts).toEqual([]);
  });
});
