import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { describe, expect, it, onTestFinished } from "vitest";
import { refused } from "../crypto/support.ts";
import { runCli, spawnCli } from "../support/cli.ts";
import { scratch, testLedger } from "./support.ts";

async function start(folder) {
  const child = spawnCli(["witness", "--ledger", "ledgers.KEY", "--port", "0", "--json"], { cwd: folder });
  onTestFinished(() => void child.kill("SIGKILL"));
  const [line] = await once(createInterface(child.stdout), "line");
  return { child, ...JSON.parse(line) };
}

describe("holdfast witness", () => {
  it("cosigns one history, across two processes on one folder and a kill -9", async () => {
    const folder = scratch();
    const ledger = testLedger();
    writeFileSync(join(folder, "ledgers.KEY"), `\ufeff# Payments\r\n\r\n${ledger.key}\r\n`, "utf16le");
    const pair = await Promise.all([start(folder), start(folder)]);
    expect(pair[0].verifierKey).toBe(pair[1].verifierKey);

    let history = ledger;
    for (let size = 1; size <= 20; size++) {
      const rivals = [0, 1, 2, 3].map((rival) => history.forkedAt(size - 1, `rival ${rival} ${size}`));
      const results = await Promise.allSettled(rivals.map((rival, at) => rival.submit(pair[at % 2], size, size - 1)));
      const winners = rivals.filter((_, at) => results[at].status === "fulfilled");
      expect(winners).toHaveLength(1);
      history = winners[0];
    }

    await Promise.all(pair.map(({ child }) => child.kill("SIGKILL") && once(child, "exit")));
    const restarted = await start(folder);
    await expect(history.forkedAt(19).submit(restarted, 30)).rejects.toEqual(refused("fork"));
    expect(await history.submit(restarted, 30)).toMatch(/^— /);
    restarted.child.kill("SIGTERM");
    expect(await once(restarted.child, "exit")).toEqual([0, null]);
  });

  it("names the line of a key file that holds no key, without quoting it", () => {
    const folder = scratch();
    writeFileSync(join(folder, "keys"), `${testLedger().key}\nhunter2\n`);
    const { status, stderr } = runCli(["witness", "--ledger", "keys", "--port", "0"], { cwd: folder });
    expect(status).toBe(2);
    expect(stderr).toMatch(/keys, line 2: The verifier key/);
    expect(stderr).not.toContain("hunter2");
  });
});
