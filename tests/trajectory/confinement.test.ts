import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { accountOf } from "../../lib/services/steps/explain-step.ts";
import { openTrajectory } from "../../lib/services/trajectories/open-trajectory.ts";
import { createDataDir } from "../support/embedded.ts";
import { POLICY, startTestServer } from "../support/ledger.ts";

const roles = { lead: { ...POLICY.roles.lead, confine: true } };
const rules = {
  tests: { kind: "escalation", forbid: { delete: ["tests/**"] } },
  secret: { forbid: { read: [".env"], write: [".env"] } },
};
let server;
beforeAll(async () => {
  server = await startTestServer({ dataDir: join(await createDataDir(), "data") }, { roles, rules });
});
afterAll(() => server.close());

const shownFor = async ({ index }) => (await accountOf(server.ledger, index)).confinement;

async function ran(options) {
  const { act } = await server.openTask({}, options);
  const as = { as: options?.agent };
  const command = await act({ type: "shell", command: "./run", confined: true }, { id: "run", ...as });
  const report = (paths, fields) => act({ type: "changes", of: "run", ...paths }, { ...as, ...fields });
  return { act, command, report, fate: async () => (await shownFor(command)).measurement.fate };
}

test("a command that was not confined is never called measured", async () => {
  const { act, opened } = await server.openTask();
  const shell = async (command, fields) => shownFor(await act({ type: "shell", command, ...fields }));
  expect(await shell("ls")).toEqual({ judged: "text" });
  expect(await shell("./run")).toEqual({ judged: "partly" });
  expect(await shell("./run", { confined: false })).toEqual({ judged: "outside" });
  expect(await shell("./run < .env", { confined: true })).toMatchObject({ hasRun: false });
  expect(await shownFor(await act({ type: "changes", of: "s1", writes: ["a"] }))).toBeUndefined();
  expect(await shownFor(opened)).toBeUndefined();
});

test("the files are listed with those objected to first, and a long list is cut and counted", async () => {
  const { command, report } = await ran();
  expect(await shownFor(command)).toMatchObject({ hasRun: true, measurement: undefined });
  const creates = Array.from({ length: 250 }, (_, number) => `new/*${number}`);
  await report({ creates, writes: ["tests/b"], deletes: ["a", "tests/a"], opened: [".env"] });
  const { files, more, opened } = (await shownFor(command)).measurement;
  expect(files.slice(0, 4)).toEqual([
    { path: "tests/a", change: "deleted", isObjectedTo: true },
    { path: "a", change: "deleted", isObjectedTo: false },
    { path: "tests/b", change: "changed", isObjectedTo: false },
    { path: expect.stringMatching(/^new\/\*\d+$/), change: "created", isObjectedTo: false },
  ]);
  expect([files.length + more, more > 0, opened]).toEqual([253, true, [".env"]]);
});

test.each([
  ["unchanged", {}],
  ["admitted", { writes: ["a"] }],
  ["blocked", { writes: [".env"] }],
  ["discarded", { writes: ["a"], discarded: true }],
  ["observed", { writes: [".env"] }, { agent: "trial" }],
])("changes are shown as %s", async (expected, paths, options) => {
  const { report, fate } = await ran(options);
  await report(paths);
  expect(await fate()).toBe(expected);
});

test("a trajectory's row tells deletions from writes", async () => {
  const { report } = await ran();
  const { index } = await report({ writes: ["a"], deletes: ["b", "c"] });
  const [{ chain }] = await server.ledger.store.rowsAt([index]);
  const { rows } = await openTrajectory(server.ledger, chain);
  expect(rows.at(-1).target).toBe("delete b · c; write a");
  await report({ writes: ["a"], discarded: true });
  expect((await openTrajectory(server.ledger, chain)).rows.at(-1).target).toBe("thrown away");
});

test("admitted changes that could not be applied say so", async () => {
  const { act, report, fate } = await ran();
  await act({ type: "result", of: (await report({ writes: ["a"] })).id, ok: false });
  expect(await fate()).toBe("failed");
});

test.each([
  ["approve", "approved", "admitted"],
  ["reject", "unapproved", "blocked"],
])("waiting changes follow a vote to %s", async (vote, settled, askedAgain) => {
  const { report, fate } = await ran();
  const first = await report({ deletes: ["tests/a"] });
  expect(await fate()).toBe("waiting");
  const { body: motion } = await server.call(`/api/v1/motions/${first.motion}`);
  for (const authority of ["ada", "ben", "cy"]) await server.vote(authority, motion, vote);
  expect(await fate()).toBe(settled);
  const second = await report({ deletes: ["tests/a"] }, vote === "approve" && { exception: first.motion });
  expect(await fate()).toBe(askedAgain);
  expect((await shownFor(first)).measurement).toMatchObject({ fate: settled, later: second.index });
});
