import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { ProgressBar } from "../../lib/cli/progress.ts";
import { readAgentLeakTrace } from "../../lib/importers/agentleak-trace.ts";
import { stepsOfTrace } from "../../lib/importers/agentleak.ts";
import { InFlight } from "../../lib/services/ingest/import/in-flight.ts";
import { importFiles } from "../../lib/services/ingest/import/import-files.ts";
import { submitObserved } from "../../lib/services/ingest/submit-observed.ts";
import { trace } from "../replay/traces.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { foundTestLedger } from "../support/ledger.ts";
import { describeWithShared, sharedPath } from "../support/shared-data.ts";
import { callsIn, stepRecords, violationsIn } from "./ledger-steps.ts";
import { RECORDED_CALLS } from "./recorded-calls.ts";
import { scratch } from "./scratch.ts";
import { agent, request, span, tool, TRACE } from "./spans.ts";

const say = (content) => ({ type: "message", to: "user", content });
const stepFile = (trajectory, ...actions) =>
  [{ type: "task", goal: "Go." }, ...actions]
    .map((action, index) => JSON.stringify({ id: `s${index}`, agent: "dev", trajectory, action }))
    .join("\n");

describeOnEmbedded("import", (fresh) => {
  let ledger, location;
  beforeAll(async () => (ledger = await foundTestLedger((location = await fresh()))));
  afterAll(() => ledger.close());

  async function load(files) {
    const folder = scratch(files);
    const problems = [];
    const onProblem = (file, cause) => problems.push(`${file.slice(folder.length + 1)}: ${cause}`);
    return { ...(await importFiles(ledger, [folder], { onProblem })), problems };
  }

  test("judges steps as observed, and adds only what is new", async () => {
    const actions = [{ type: "file.delete", path: "tests/a.py" }, say("Done.")];
    expect(await load({ a: stepFile("twice", actions[0]) })).toMatchObject({ trajectories: 1, steps: 2, skipped: 0 });
    expect(await load({ a: stepFile("twice", actions[0]) })).toMatchObject({ trajectories: 0, steps: 0, skipped: 0 });
    expect(await load({ a: stepFile("twice", ...actions) })).toMatchObject({ trajectories: 0, steps: 1 });
    expect((await stepRecords(ledger, "twice"))[1]).toMatchObject({
      source: "import",
      enforced: false,
      verdict: "block",
    });
  });

  test("leaves nothing of a broken file or a conflicting trajectory, and loads the others", async () => {
    const outcome = await load({
      1: stepFile("good", say("One.")),
      2: `${stepFile("cut", say("One."))}\n{"id":`,
      3: stepFile("good", say("Other."), say("More.")),
    });
    expect(outcome).toMatchObject({ trajectories: 1, steps: 2, skipped: 2 });
    expect(outcome.problems).toEqual([
      "2: the JSON that starts on line 3 is cut short",
      expect.stringMatching(/^3: trajectory good: /),
    ]);
    expect([(await stepRecords(ledger, "cut")).length, (await stepRecords(ledger, "good")).length]).toEqual([0, 2]);
  });

  test("adds nothing to an AgentLeak trace that was imported with another task, unless its messages differ", async () => {
    const steps = stepsOfTrace(readAgentLeakTrace(trace("earlier")));
    await submitObserved(ledger, { source: "import", steps });
    const named = (more) => ({
      a: JSON.stringify(trace("earlier", { vault: { patient_name: "Quill Marlowe" }, ...more })),
    });
    expect(await load(named())).toEqual({ trajectories: 0, steps: 0, skipped: 0, problems: [] });
    expect(await load(named({ toWorker: "Other words." }))).toMatchObject({ steps: 0, skipped: 1 });
  });

  test("refuses a folder with nothing to import", async () => {
    await expect(load({ "README.md": "" })).rejects.toThrow("There is no file to import");
  });

  test("loads a long trajectory", async () => {
    const actions = Array.from({ length: 5000 }, (_, index) => say(`Line ${index}`));
    expect(await load({ long: stepFile("long", ...actions) })).toMatchObject({ steps: 5001, skipped: 0 });
  });

  test("joins a trace over files, children first, and takes a late span in a later import", async () => {
    const file = (...spans) => JSON.stringify(request(spans));
    await load({
      1: file(span(3, 2, [2, 3], tool("a"))),
      2: file(span(2, 1, [1, 4], agent("sub")), span(1, 0, [0, 5], agent("top", "Bye."))),
    });
    expect(await load({ 3: file(span(4, 2, [3, 4], tool("b"))) })).toMatchObject({ trajectories: 0, steps: 2 });
    const records = await stepRecords(ledger, TRACE);
    expect([callsIn(records), violationsIn(records)]).toEqual([["sub tool a", "sub tool b"], []]);
  });

  test("the command, beside an open ledger, repairs, names a broken file and exits 2", async () => {
    const text = stepFile("cli", say("NUL \0 and half \ud83d")).replaceAll("\n", "\r\n");
    const leak = {
      trace_id: "leak",
      input: { vault: { ssn: "078-05-1120" } },
      channel_messages: [{ channel: "C1", source: "a", content: "078-05-1120" }],
    };
    const folder = scratch({
      "A.JSONL": Buffer.from(`\ufeff${text}`, "utf16le"),
      "b\x1b.json": "oops",
      c: JSON.stringify(leak),
    });
    const { status, stdout, stderr } = await runCliAsync(["import", folder, "--data", location.dataDir, "--json"]);
    expect([status, JSON.parse(stdout)]).toEqual([2, { trajectories: 2, steps: 4, skipped: 1 }]);
    expect(stderr.trimEnd().split("\n")).toEqual([
      `holdfast: ${join(folder, "A.JSONL")}: repaired: half of a surrogate pair was replaced with U+FFFD`,
      `holdfast: ${join(folder, "b\\u001b.json")}: line 1 does not start a JSON object or array`,
    ]);
    expect((await stepRecords(ledger, "leak"))[1].failed).toEqual(["flow"]);
  });

  describeWithShared("data/otlp", "recorded traces", () => {
    test("each tool call is on the ledger once, with no violation, also when the outlines are gone", async () => {
      const before = (await stepRecords(ledger)).length;
      expect(await importFiles(ledger, [sharedPath("data/otlp")])).toMatchObject({ trajectories: 6, skipped: 0 });
      await ledger.database.query("DELETE FROM span_outlines");
      expect(await importFiles(ledger, [sharedPath("data/otlp")])).toEqual({ trajectories: 0, steps: 0, skipped: 0 });
      const records = (await stepRecords(ledger)).slice(before);
      expect(callsIn(records).sort()).toEqual(Object.values(RECORDED_CALLS).flat().sort());
      expect(violationsIn(records)).toEqual([]);
    });
  });
});

test("jobs in flight keep within their capacity, and the first failure ends them", async () => {
  const inFlight = new InFlight(3);
  let [running, most] = [0, 0];
  const job = async () => {
    most = Math.max(most, ++running);
    await new Promise(setImmediate);
    running--;
  };
  for (let index = 0; index < 20; index++) await inFlight.start(`${index}`, 1, job);
  await inFlight.start("bad", 3, () => Promise.reject(new Error("disk full")));
  await expect(inFlight.start("next", 1, job)).rejects.toThrow("disk full");
  expect([most, running]).toEqual([3, 0]);
});

test("the progress bar redraws on a terminal, and is a line for each tenth in a log", () => {
  const drawn = (isTTY) => {
    const written = [];
    const bar = new ProgressBar({ isTTY, write: (text) => written.push(text) });
    for (let done = 0; done <= 1000; done++) bar.update(done * 2 ** 20, 1000 * 2 ** 20);
    return written;
  };
  expect([drawn(true).length, drawn(true)[50]]).toEqual([101, `\r[${"#".repeat(15)}${"-".repeat(15)}] 50%`]);
  expect(drawn(false)).toHaveLength(11);
});
