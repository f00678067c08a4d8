import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Locator, type Page, test } from "@playwright/test";
import { startWitness } from "../lib/server/witness/server.ts";
import { expectAccessible, expectAccessibleInEveryLook } from "./support/accessible.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

const EXPORT = "/api/dashboard/evidence/export";

let server: TestServer;
test.beforeAll(async () => {
  test.setTimeout(300_000);
  server = await startServer({ demo: true });
});
test.afterAll(() => server.stop());

const keyFile = () => join(server.dataDir, "verifier.key");
const button = (page: Page, name: string) => page.getByRole("button", { name, exact: true });
const pastExports = async (page: Page) => (await (await page.request.get(`${server.url + EXPORT}s`)).json()).rows;

async function save(page: Page, control: Locator): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), control.click()]);
  const path = test.info().outputPath(download.suggestedFilename());
  await download.saveAs(path);
  return path;
}

async function openFile(page: Page, field: string, path: string): Promise<void> {
  const [chooser] = await Promise.all([
    page.waitForEvent("filechooser"),
    button(page, `Open a file: ${field}`).click(),
  ]);
  await chooser.setFiles(path);
  await expect(page.getByRole("textbox", { name: field })).not.toHaveValue("");
}

async function verify(page: Page, bundle: string): Promise<void> {
  await page.getByLabel("Evidence bundle", { exact: true }).setInputFiles(bundle);
  await button(page, "Verify").click();
}

/** A copy in which one block reads as admitted, and that record's index. */
function tamper(bundle: string): { path: string; index: number } {
  const lines = readFileSync(bundle, "utf8").split("\n");
  const at = lines.findIndex((line) => line.includes('"verdict":"block"'));
  const { record, ...beside } = JSON.parse(lines[at]!);
  lines[at] = JSON.stringify({ record: { ...record, verdict: "admit" }, ...beside });
  const path = test.info().outputPath("tampered.jsonl");
  writeFileSync(path, lines.join("\n"));
  return { path, index: record.index };
}

test("an auditor exports, verifies with no request made, and sees a tampered bundle fail", async ({ page }) => {
  await signInAs(page, server, "ivo", "/evidence");
  const checkpoint = await save(page, page.getByRole("link", { name: "Save checkpoint" }));
  const key = await save(page, page.getByRole("link", { name: "Save key" }));
  expect(readFileSync(key, "utf8")).toBe(readFileSync(keyFile(), "utf8"));
  const bundle = await save(page, button(page, "Export"));
  await expect(page.getByRole("table", { name: "Exports" })).toContainText(
    "(ivo)Evidence bundleThe whole ledgerLeft out",
  );
  const records = readFileSync(bundle, "utf8").trim().split("\n").length - 1;

  await visit(page, `${server.url}/evidence`);
  await page.waitForLoadState("networkidle");
  const requests: string[] = [];
  page.on("request", (request) => requests.push(request.url()));
  await openFile(page, "Trusted verifier key", keyFile());
  await page.getByText("Also check against").click();
  await openFile(page, "Earlier checkpoint", checkpoint);
  await verify(page, bundle);
  await expect(page.getByText(`Verified: ${records.toLocaleString("en")} records`)).toBeVisible();
  await expect(page.getByText("The earlier checkpoint of")).toBeVisible();
  await expect(page.getByText("that others were shown the same history")).toBeVisible();
  await expect(page.getByText("the server's own word")).toHaveCount(0);
  // The health banner polls on every page, by the clock.
  expect(requests.filter((url) => url !== `${server.url}/api/dashboard/ledger-health`)).toEqual([]);
  await expectAccessibleInEveryLook(page, "evidence");

  const tampered = tamper(bundle);
  await button(page, "Use this server's key").click();
  await expect(page.getByText("This key is the server's own word.")).toBeVisible();
  await expect(page.getByText("Verified:")).toHaveCount(0);
  await verify(page, tampered.path);
  await expect(page.getByRole("table", { name: "Failures" })).toContainText(`${tampered.index}decision`);
  await expectAccessibleInEveryLook(page, "evidence-failed");

  const lines = readFileSync(bundle, "utf8").split("\n");
  const damaged = test.info().outputPath("damaged.jsonl");
  writeFileSync(damaged, [...lines.slice(0, 30).with(11, "{oops"), lines[30].slice(0, 50)].join("\n"));
  await verify(page, damaged);
  await expect(page.getByRole("table", { name: "Failures" })).toContainText("Line 12, where record 10 should be");
  await expect(page.getByRole("table", { name: "Failures" })).toContainText("cut short in line 31");
  await expectAccessibleInEveryLook(page, "evidence-damaged");

  await verify(page, key);
  await expect(page.getByText("it is a verifier key or a checkpoint")).toBeVisible();
});

test("the saved verifier works from a file, offline, on a dropped bundle of a quarter", async ({ page, browser }) => {
  await signInAs(page, server, "ada", "/evidence?from=2020-01-01&content=on");
  await page.getByLabel("Reason").fill("The auditor asked for case 12.");
  const bundle = await save(page, button(page, "Export"));
  await expect(page.getByRole("table", { name: "Exports" })).toContainText("IncludedThe auditor asked for case 12.");
  const file = await save(page, page.getByRole("link", { name: "Save as one HTML file" }));
  expect(readFileSync(file, "utf8")).toMatch(
    /Content-Security-Policy" content="default-src 'none'; script-src 'sha256-/,
  );

  const context = await browser.newContext({ offline: true });
  const offline = await context.newPage();
  const requests: string[] = [];
  offline.on("request", (request) => requests.push(request.url()));
  await offline.goto(pathToFileURL(file).href);
  const dataTransfer = await offline.evaluateHandle(
    (text) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([`\ufeff${text.replaceAll("\n", "\r\n")}`], "saved-again.JSONL"));
      return transfer;
    },
    readFileSync(bundle, "utf8"),
  );
  await offline.getByText("Drop an evidence bundle here").dispatchEvent("drop", { dataTransfer });
  await openFile(offline, "Trusted verifier key", keyFile());
  await button(offline, "Verify").click();
  await expect(offline.getByText("Verified:")).toBeVisible();
  await expect(offline.getByText(/ [1-9][\d,]* payloads/)).toBeVisible();
  for (const [look, colorScheme, width] of [
    ["dark", "dark", 1360],
    ["phone", "light", 390],
    ["light", "light", 1360],
  ] as const) {
    await offline.emulateMedia({ colorScheme, reducedMotion: "reduce" });
    await offline.setViewportSize({ width, height: 900 });
    await offline.screenshot({ path: `test-results/screens/verifier-${look}.png`, fullPage: true, caret: "initial" });
    expect((await new AxeBuilder({ page: offline }).analyze()).violations).toEqual([]);
  }
  await verify(offline, tamper(bundle).path);
  await expect(offline.getByText("Failed:")).toBeVisible();
  expect(requests).toEqual([pathToFileURL(file).href]);
  expect((await offline.consoleMessages()).filter((message) => message.type() === "error").map(String)).toEqual([]);
  await context.close();
});

test("CSV downloads, and a mistyped trajectory is refused in place and not recorded", async ({ page }) => {
  await signInAs(page, server, "ivo", "/evidence?trajectory=no-such-run");
  const before = (await pastExports(page)).length;
  await page.getByLabel("Format").selectOption("Steps (CSV)");
  await button(page, "Export").click();
  await expect(page.getByText("There is no trajectory no-such-run.")).toBeVisible();
  await expectAccessible(page, { allow: /404/ });
  await page.getByLabel("Extent").selectOption("Everything");
  const csv = await save(page, button(page, "Export"));
  expect(csv).toMatch(/holdfast-steps-all\.csv$/);
  expect(readFileSync(csv, "utf8")).toMatch(/^\ufeff"index","time".*"realised"/s);
  const exports = await pastExports(page);
  expect([exports.length, exports[0]]).toMatchObject([before + 1, { format: "steps-csv", person: "ivo" }]);
});

test("a viewer cannot export, and neither a link nor another origin can make an auditor do so", async ({ page }) => {
  await signInAs(page, server, "vera", "/evidence");
  await expect(page.getByText("Only auditors and authorities can export evidence.")).toBeVisible();
  await expect(button(page, "Export")).toHaveCount(0);
  const before = await pastExports(page);
  const post = async (format: string, headers = {}) =>
    (await page.request.post(server.url + EXPORT, { form: { format }, headers })).status();
  expect([await post("bundle"), await post("steps"), await post("dispositions")]).toEqual([403, 403, 403]);

  await signInAs(page, server, "ivo", "/evidence");
  expect(await post("bundle", { origin: "https://elsewhere.example" })).toBe(403);
  await expect(page.getByText("Your bundle holds records, but no content.")).toBeVisible();
  const unmasked = await page.request.post(server.url + EXPORT, { form: { content: "on", reason: "An audit." } });
  expect(unmasked.status()).toBe(403);
  expect(await (await page.request.get(server.url + EXPORT)).json()).toEqual({ ok: true });
  expect(await pastExports(page)).toEqual(before);
});

test("the report is verified, and prints", async ({ page }) => {
  await signInAs(page, server, "noor", "/evidence");
  await page.getByLabel("Period").selectOption("All time");
  await button(page, "Make the report").click();
  await expect(page.getByRole("heading", { name: "Oversight report: The whole ledger" })).toBeVisible();
  await expect(page.getByText("Verified:")).toBeVisible();
  await expect(page.getByRole("table", { name: "Rules in force" })).toContainText("Founding policy");
  await expect(page.getByRole("table", { name: "Motions" })).toContainText("approved");
  await expect(page.getByRole("table", { name: "Realised violations" })).toBeVisible();
  await expect(page.getByText("This report claims no compliance")).toBeVisible();
  await expectAccessibleInEveryLook(page, "report");

  await page.emulateMedia({ media: "print", colorScheme: "dark" });
  // The width of A4 inside its margins.
  await page.setViewportSize({ width: 673, height: 1000 });
  await expect(page.getByRole("navigation")).toHaveCount(0);
  const edges = await page.getByRole("table").evaluateAll((all) => all.map((one) => one.getBoundingClientRect().right));
  expect(Math.max(...edges), "the right edge of the widest table").toBeLessThanOrEqual(673);
  await page.screenshot({ path: "test-results/screens/report-print.png", fullPage: true, caret: "initial" });
  const pdf = await page.pdf({ path: "test-results/screens/report.pdf", format: "A4" });
  expect(pdf.toString("latin1").match(/\/Type \/Page\b/g)!.length).toBeGreaterThan(1);

  // Last, as the print dialog stays open.
  await page.emulateMedia({ media: "screen" });
  await page.evaluate(() => addEventListener("beforeprint", () => (document.body.dataset.printed = "yes")));
  await button(page, "Print").click();
  await expect(page.locator("body[data-printed]")).toBeAttached();
});

test("a witness shows how far it has cosigned, and the verifier can require it", async ({ page }) => {
  const folder = test.info().outputPath("witness");
  mkdirSync(folder, { recursive: true });
  const ledgerKeys = [readFileSync(keyFile(), "utf8").trim()];
  const witness = await startWitness({
    folder,
    name: "audit.example",
    ledgerKeys,
    host: "127.0.0.1",
    port: 0,
    warn: console.warn,
  });
  const bundle = test.info().outputPath("witnessed.jsonl");
  try {
    await server.cli("export", "--out", bundle, "--witness", `${witness.url} ${witness.verifierKey}`);
  } finally {
    await witness.close();
  }
  await signInAs(page, server, "ivo", "/evidence");
  await expect(page.getByText(/Cosigned ([\d,]+) of \1 records/)).toBeVisible();
  await openFile(page, "Trusted verifier key", keyFile());
  await page.getByText("Also check against").click();
  await page.getByRole("textbox", { name: "Witness keys" }).fill(witness.verifierKey);
  await verify(page, bundle);
  await expect(page.getByText(/audit\.example cosigned [\d,]+ records/)).toBeVisible();
  await page.getByLabel("Extent").selectOption("A period");
  await page.getByText("Prove that it extends a checkpoint").click();
  await expectAccessibleInEveryLook(page, "evidence-witness");
  await page.getByLabel("Extent").selectOption("Everything");
  const later = await save(page, button(page, "Export"));
  const [header, ...rest] = readFileSync(later, "utf8").split("\n");
  writeFileSync(later, [JSON.stringify({ ...JSON.parse(header!), earlier: undefined }), ...rest].join("\n"));
  await verify(page, later);
  await expect(page.getByRole("table", { name: "Failures" })).toContainText("no cosignature of audit.example");
});
