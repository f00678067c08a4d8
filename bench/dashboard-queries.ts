// The dashboard's reads on a ledger and on one ten times its size, and what the projections cost to keep.
// Options: --small=100000 --large=1000000 --rounds=15, and --as=team or --as=period for a limited viewer
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Ledger } from "../lib/ledger/ledger.ts";
import { caughtUp } from "../lib/ledger/projections/projector.ts";
import { seenBy } from "../lib/ledger/sight/seen-by.ts";
import { listAgents } from "../lib/services/agents/list-agents.ts";
import { listSteps, listTrajectories } from "../lib/services/review/list-activity.ts";
import { overview } from "../lib/services/review/read-overview.ts";
import { reviewQueue, viewGroup } from "../lib/services/review/read-queue.ts";
import { fillLedger, MONTH } from "./support/month-of-traffic.ts";
import { milliseconds, reportRatio, sideBySide } from "./support/ratio.ts";

const { values } = parseArgs({
  strict: false,
  options: {
    small: { type: "string", default: "100000" },
    large: { type: "string", default: "1000000" },
    rounds: { type: "string", default: "15" },
    as: { type: "string", default: "ada" },
  },
});

interface Subject {
  ledger: Ledger;
  hash: string;
  group: string;
}

const READS: Record<string, (subject: Subject) => Promise<unknown>> = {
  Overview: ({ ledger }) => overview(ledger, "30d"),
  Steps: ({ ledger }) => listSteps(ledger, {}),
  "Steps, three filters": ({ ledger }) => listSteps(ledger, { verdict: "block", agent: "planner", rule: "keep-tests" }),
  "Steps, filters that match nothing": ({ ledger }) => listSteps(ledger, { verdict: "admit", failed: "rules" }),
  "Steps, an early week": ({ ledger }) => listSteps(ledger, { from: MONTH.start, to: MONTH.start + MONTH.length / 4 }),
  "Steps, the oldest page": ({ ledger }) => listSteps(ledger, { before: 101 }),
  "Search for a hash": ({ ledger, hash }) => listSteps(ledger, { q: hash }),
  "Search for a trajectory": ({ ledger }) => listSteps(ledger, { q: "run-7" }),
  "Search for a folder that half the steps touch": ({ ledger }) => listSteps(ledger, { q: "src" }),
  Trajectories: ({ ledger }) => listTrajectories(ledger, {}),
  "Trajectories, filtered": ({ ledger }) => listTrajectories(ledger, { finding: "realised", drift: "flow" }),
  Agents: ({ ledger }) => listAgents(ledger),
  "Review queue, with its largest group open": async ({ ledger, group }) => {
    await reviewQueue(ledger);
    await viewGroup(ledger, group);
  },
};

async function prepare(folder: string, size: number): Promise<Subject> {
  const started = performance.now();
  const ledger = await fillLedger(folder, size);
  const ingest = performance.now() - started;
  const projecting = await milliseconds(() => caughtUp(ledger, { patience: Infinity }));
  const records = ledger.head.tree.size.toLocaleString("en");
  reportRatio(`Projecting ${records} records, against recording them`, {
    ours: projecting,
    baseline: ingest,
    unit: "ms",
  });
  const [largest] = (await reviewQueue(seenBy(ledger, String(values.as)))).groups.toSorted(
    (first, second) => second.open - first.open,
  );
  return { ledger, hash: (await ledger.store.record(50))!.hash, group: largest!.id };
}

const folder = mkdtempSync(join(tmpdir(), "holdfast-bench-"));
try {
  const small = await prepare(join(folder, "small"), Number(values.small));
  const large = await prepare(join(folder, "large"), Number(values.large));
  for (const [name, read] of Object.entries(READS)) {
    const readIn = (subject: Subject) => (): Promise<unknown> =>
      read({ ...subject, ledger: seenBy(subject.ledger, String(values.as)) });
    const times = await sideBySide({ ours: readIn(large), baseline: readIn(small) }, Number(values.rounds));
    reportRatio(name, { ...times, unit: "ms", atMost: 2 });
  }
  await Promise.all([small.ledger.close(), large.ledger.close()]);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
