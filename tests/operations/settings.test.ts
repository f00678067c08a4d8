import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { SERVER_SETTINGS } from "../../lib/server/settings/names.ts";
import { readSettings } from "../../lib/server/settings/read.ts";
import { founded, serveHere } from "../faults/servers.ts";
import { runCli } from "../support/cli.ts";
import { describeOnPostgres } from "../support/databases.ts";

const SECRET = `whsec_${Buffer.alloc(32, 1).toString("base64")}`;
const HOOK = { HOLDFAST_WEBHOOK_URL: "https://hooks.example/in", HOLDFAST_WEBHOOK_SECRET: SECRET };

test.each([
  [{ HOLDFAST_WEBHOOKS_URL: "hush" }, "HOLDFAST_WEBHOOKS_URL is not a setting. Did you mean HOLDFAST_WEBHOOK_URL?"],
  [{ HOLDFAST_METRIC_TOKEN: "hush" }, "Did you mean HOLDFAST_METRICS_TOKEN?"],
  [{ HOLDFAST_DATABASE_URL: "hush" }, "Did you mean DATABASE_URL?"],
  [{ holdfast_data: "hush" }, "Did you mean HOLDFAST_DATA?"],
  [{ HOLDFAST_METRICS_TOKEN: "hush" }, "at least 16 characters"],
  [{ HOLDFAST_WEBHOOK_URL: "https://hooks.example/hush" }, "also needs HOLDFAST_WEBHOOK_SECRET"],
  [{ HOLDFAST_WEBHOOK_SECRET: SECRET }, "also need HOLDFAST_WEBHOOK_URL"],
  [{ ...HOOK, HOLDFAST_WEBHOOK_SECRET: "whsec_hush" }, "24 to 64 bytes"],
  [{ ...HOOK, HOLDFAST_WEBHOOK_URL: "http://hooks.example/hush" }, "must be an https URL"],
  [{ HOLDFAST_SLACK_WEBHOOK_URL: "https://me:hush@hooks.example" }, "cannot hold a user name"],
  [{ ...HOOK, HOLDFAST_WEBHOOK_EVENTS: "stop,hush" }, "may list only stop, fork, motion, escalation"],
  [{ HOLDFAST_OIDC_CLIENT_ID: "hush", HOLDFAST_METRICS_TOKEN: "hush" }, /Single sign-on also needs.*at least 16/],
])("refuses %j, and does not quote it", (environment, message) => {
  expect(() => readSettings(environment)).toThrow(message);
  expect(() => readSettings(environment)).toThrow(/^(?!.*hush)/);
});

test("only warns of a variable that resembles no setting, and passes over clients' and Kubernetes' own", () => {
  const written = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => written.mockRestore());
  const environment = {
    HOLDFAST_COLOUR: "1",
    HOLDFAST_TOKEN: "1",
    HOLDFAST_SERVICE_HOST: "1",
    HOLDFAST_WEBHOOK_URL: "",
  };
  expect(readSettings(environment).webhooks).toEqual([]);
  expect(written.mock.calls.map(([line]) => JSON.parse(line))).toMatchObject([{ name: "HOLDFAST_COLOUR" }]);
});

test("knows every variable that the server's code names", () => {
  const folder = join(import.meta.dirname, "../../lib/server");
  const files = readdirSync(folder, { recursive: true }).filter((name) => /(?<!names)\.ts$/.test(name));
  const named = files.flatMap((name) => readFileSync(join(folder, name), "utf8").match(/HOLDFAST_[A-Z_]+/g) ?? []);
  expect(SERVER_SETTINGS).toEqual(expect.arrayContaining(named));
});

test("docs/production.md lists every setting", () => {
  const page = readFileSync(join(import.meta.dirname, "../../docs/production.md"), "utf8");
  expect(SERVER_SETTINGS.filter((name) => !page.includes(`\`${name}\``))).toEqual([]);
});

test("holdfast serve refuses a mistyped setting before it makes anything", () => {
  const data = mkdtempSync(join(tmpdir(), "holdfast-settings-"));
  onTestFinished(() => rmSync(data, { recursive: true }));
  const { status, stderr } = runCli(["serve", "--data", data, "--port", "0"], { env: { HOLDFAST_WITNESS: "x" } });
  expect([status, readdirSync(data)]).toEqual([2, []]);
  expect(stderr).toBe("holdfast: HOLDFAST_WITNESS is not a setting. Did you mean HOLDFAST_WITNESSES?\n");
});

describeOnPostgres("a folder and a database that do not belong together", (fresh) => {
  test("are refused, so that a wrong DATABASE_URL never offers to found a second ledger", async () => {
    const [ours, other, empty] = [await founded(await fresh()), await founded(await fresh()), await fresh()];
    await expect(serveHere({ ...ours, databaseUrl: empty.databaseUrl })).rejects.toThrow("not in this database");
    copyFileSync(join(other.dataDir, "gate.key"), join(ours.dataDir, "gate-other.key"));
    await expect(serveHere({ ...ours, databaseUrl: other.databaseUrl })).rejects.toThrow("not in this database");
  });
});
