// How long a trajectory's page takes to become usable in Chromium: until a key press moves the selection, and the
// selected step's checks are on screen. Every visit is to a trajectory that the server has never shown.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { chromium, type Page } from "@playwright/test";
import build from "../e2e/support/build.ts";
import { startServer } from "../e2e/support/server.ts";
import { signInAs } from "../e2e/support/sign-in.ts";
import type { Action } from "../lib/core/records/step.ts";
import config from "../playwright.config.ts";
import { milliseconds, percentile, reportRatio } from "./support/ratio.ts";

const ROUNDS = 3;
const SHAPES = {
  short: { steps: 100, message: 100 },
  long: { steps: 10_000, message: 100 },
  large: { steps: 100, message: 5_000_000 },
};
type Shape = keyof typeof SHAPES;

/** The second step is the message, so that the key press selects it. */
function stepFile(trajectory: string, { steps, message }: (typeof SHAPES)[Shape]): string {
  const actionAt = (place: number): Action => {
    if (place === 0) return { type: "task", goal: "Tidy the code.", labels: { client: { values: ["Quillfeather"] } } };
    if (place === 1) return { type: "message", to: "user", content: "All is well. ".repeat(message / 13) };
    return place % 2
      ? { type: "result", of: `s${place - 1}`, ok: true, content: "x = 1" }
      : { type: "file.read", path: `src/${place}.py` };
  };
  const lines = Array.from({ length: steps }, (_, place) => ({
    id: `s${place}`,
    agent: "planner",
    trajectory,
    action: actionAt(place),
  }));
  return lines.map((line) => JSON.stringify(line)).join("\n");
}

async function visit(page: Page, url: string, steps: number): Promise<{ usable: number; complete: number }> {
  await page.goto("about:blank");
  const usable = await milliseconds(async () => {
    await page.goto(url);
    await page.locator("[aria-label='The six checks']").waitFor();
    await page.keyboard.press("j");
    await page.locator("[aria-label='Selected step']", { hasText: "All is well." }).waitFor();
  });
  const rest = await milliseconds(async () => {
    await page.locator(`[aria-setsize='${steps}']`).first().waitFor();
    await page.locator("ul[aria-label='Lifelines']").waitFor();
  });
  return { usable, complete: usable + rest };
}

build();
const server = await startServer();
const browser = await chromium.launch(config.use?.launchOptions);
try {
  const visits = Array.from({ length: ROUNDS }, (_, round) =>
    (Object.keys(SHAPES) as Shape[]).map((shape) => ({ shape, id: `${shape}-${round}` })),
  ).flat();
  const warmUp = { shape: "short" as const, id: "warm-up" };
  const files = [warmUp, ...visits].map(({ shape, id }) => {
    writeFileSync(join(server.dataDir, `${id}.jsonl`), stepFile(id, SHAPES[shape]));
    return join(server.dataDir, `${id}.jsonl`);
  });
  await server.cli("import", ...files);
  const page = await browser.newPage();
  await signInAs(page, server, "vera", "/steps/1");
  const times: { shape: Shape; usable: number; complete: number }[] = [];
  for (const { shape, id } of [warmUp, ...visits]) {
    const time = await visit(page, `${server.url}/trajectories/${id}`, SHAPES[shape].steps);
    if (id !== warmUp.id) times.push({ shape, ...time });
  }
  const median = (shape: Shape, moment: "usable" | "complete"): number =>
    percentile(
      times.filter((time) => time.shape === shape).map((time) => time[moment]),
      0.5,
    );
  const target = { baseline: median("short", "usable"), unit: "ms", atMost: 2 };
  reportRatio("Usable, 10,000 steps against 100", { ours: median("long", "usable"), ...target });
  reportRatio("Usable, a 5 MB message against none", { ours: median("large", "usable"), ...target });
  const whole = { ours: median("long", "complete"), baseline: median("short", "complete"), unit: "ms" };
  reportRatio("Whole outline and lifelines, 10,000 steps against 100", whole);
} finally {
  await browser.close();
  await server.stop();
}
