import { once } from "node:events";
import { expect, onTestFinished, vi } from "vitest";
import { openLedger } from "../../lib/ledger/open.ts";
import { startServer } from "../../lib/server/serve.ts";
import { spawnCli } from "../support/cli.ts";
import { clientOf, foundTestLedger } from "../support/ledger.ts";
import { expectVerified } from "../support/verify.ts";

/** It waits for a condition and measures nothing. */
export const eventually = (check) => vi.waitFor(check, { timeout: 150_000, interval: 20 });

export async function founded(location, sections = {}) {
  await (await foundTestLedger(location, sections)).close();
  return location;
}

export const environmentOf = ({ databaseUrl }) => (databaseUrl ? { DATABASE_URL: databaseUrl } : {});

/** `holdfast serve`, as its own process. The caller ends it. */
export async function spawnServer(location, env = {}) {
  const child = spawnCli(["serve", "--data", location.dataDir, "--port", "0"], {
    env: { ...environmentOf(location), ...env },
  });
  const output = { stdout: "", stderr: "" };
  child.stderr.on("data", (text) => (output.stderr += text));
  const ended = once(child, "close");
  const url = await new Promise((listening, fail) => {
    child.stdout.on("data", (text) => {
      const found = /Listening on (\S+)\n/.exec((output.stdout += text));
      if (found) listening(found[1]);
    });
    void ended.then(() => fail(new Error(`The server ended: ${output.stderr}`)));
  });
  /** Gives the exit status. */
  const end = async (signal = "SIGKILL") => (child.kill(signal), (await ended)[0]);
  return { ...clientOf(url), output, end };
}

/** The same, killed when the test ends. */
export async function serve(location, env = {}) {
  const server = await spawnServer(location, env);
  onTestFinished(() => server.end());
  return server;
}

/** A server in the test's own process, closed when the test ends. */
export async function serveHere(location, environment = {}) {
  const server = await startServer({ ...location, host: "127.0.0.1", port: 0, environment });
  onTestFinished(() => server.close());
  return { ...server, ...clientOf(server.url), ledger: server.runtime.ledger };
}

/** How every fault test ends: the ledger verifies, and holds each acknowledged decision where it was said to be. */
export async function expectIntact(ledger, acknowledged) {
  await ledger.currentHead();
  await expectVerified(ledger);
  const stored = await ledger.store.records(acknowledged.map(({ index }) => index));
  const found = acknowledged.map(({ index }) => stored.get(index)?.record);
  expect(acknowledged.length).toBeGreaterThan(0);
  expect(found.map((record) => [record?.chain, record?.id, record?.verdict])).toEqual(
    acknowledged.map(({ trajectory, id, verdict }) => [trajectory, id, verdict]),
  );
}

export async function expectIntactAt(location, acknowledged) {
  const ledger = await openLedger(location);
  await expectIntact(ledger, acknowledged).finally(() => ledger.close());
}
