// Plants values, then reads every route, page, export, log, webhook and file as each kind of person, before and after
// an erasure. What each can read is stated exactly, so the test also fails if it stops finding what it should.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { expect, request as requests, test } from "@playwright/test";
import { startPostgres } from "../tests/support/postgres.ts";
import { plant, PLANTED, POLICY, ratify, tokenOf } from "./privacy/plant.ts";
import { filesUnder, readEverything } from "./privacy/read.ts";
import { startServer } from "./support/server.ts";
import { signIn } from "./support/sign-in.ts";

const CARE_IDS = ["careAgent", "careTrajectory"];
const CARE_WORDS = ["careWords", "noteWords"];
const ALL_TEAMS = [...CARE_IDS, ...CARE_WORDS, "payWords"];
/** A record is for ever, and this path was not labelled when it was made. */
const IN_RECORDS = [...CARE_IDS, "latePath"];

/** What each may read with no recorded reason. It is never a labelled value or the subject. */
const MAY_READ = {
  ada: ALL_TEAMS,
  reviewer: ALL_TEAMS,
  approver: ALL_TEAMS,
  viewer: ALL_TEAMS,
  auditor: ALL_TEAMS,
  // Today's policy names it.
  "earlier-auditor": ["careAgent"],
  "payments-reviewer": ["payWords"],
  "payments-auditor": ["payWords"],
};

/** `texts` is a map from where each came from. `ignored` may be there or not. */
function expectToHold(who, texts, expected, ignored = []) {
  const faults = Object.entries(PLANTED).flatMap(([name, value]) => {
    const places = [...texts].filter(([, text]) => text.includes(value)).map(([where]) => where);
    if (expected.includes(name)) return places.length > 0 ? [] : [`${who} lacks ${name}`];
    return ignored.includes(name) ? [] : places.map((where) => `${who} holds ${name}: ${where}`);
  });
  expect.soft(faults).toEqual([]);
}

const stops = [];
test.afterEach(async () => {
  for (const stop of stops.splice(0).reverse()) await stop();
});

async function start(database) {
  const webhooks = new Map();
  const receiver = createServer(async (message, answer) => {
    webhooks.set(`${message.url} ${webhooks.size}`, await readText(message));
    answer.end();
  }).listen(0, "127.0.0.1");
  await once(receiver, "listening");
  stops.push(() => receiver.close());
  const postgres = database === "PostgreSQL" ? await startPostgres() : undefined;
  stops.push(() => postgres?.destroy());
  const env = {
    HOLDFAST_WEBHOOK_URL: `http://127.0.0.1:${receiver.address().port}/standard`,
    HOLDFAST_SLACK_WEBHOOK_URL: `http://127.0.0.1:${receiver.address().port}/slack`,
    HOLDFAST_WEBHOOK_SECRET: `whsec_${"A".repeat(32)}`,
    ...(postgres && { DATABASE_URL: await postgres.createDatabase() }),
  };
  const server = await startServer({ policy: POLICY, env });
  stops.push(server.stop);
  const readers = {};
  for (const who of [...Object.keys(MAY_READ), "nobody"]) {
    const request = await requests.newContext();
    stops.push(() => request.dispose());
    if (who !== "nobody") await signIn(request, server, who);
    readers[who] = { request };
  }
  return { server, webhooks, readers, folders: [server.dataDir, ...(postgres ? [postgres.folder] : [])] };
}

for (const database of ["embedded", "PostgreSQL"]) {
  test(`planted values reach only those who may see them, and an erasure takes them (${database})`, async () => {
    test.slow();
    const { server, webhooks, readers, folders } = await start(database);
    async function asReviewer(path, data) {
      const method = data ? "POST" : "GET";
      const response = await readers.reviewer.request.fetch(`${server.url}/api/dashboard/${path}`, { method, data });
      await expect(response).toBeOK();
      return response.json();
    }
    const named = await plant(server, asReviewer);
    named.groups = (await asReviewer("review")).groups.map(({ id }) => id);
    named.repairs = (await asReviewer("learning/repairs")).repairs.map(({ id }) => id);
    await expect.poll(() => webhooks.size).toBeGreaterThanOrEqual(6);

    async function readAll(erased) {
      const left = (names) => names.filter((name) => !erased.includes(name));
      for (const [who, names] of Object.entries({ ...MAY_READ, nobody: [] })) {
        const { answers, bundles } = await readEverything(server, readers[who], named);
        // The span is judged at some point, and is then the care team's content.
        expectToHold(who, answers, left(names), names === ALL_TEAMS ? ["spanWords"] : []);
        // Records cannot be masked, and every bundle holds governance: the policy, and the ids that were erased.
        const inGovernance = erased.length > 0 ? CARE_IDS : ["careAgent"];
        expectToHold(`${who}'s bundle`, bundles, [], names === ALL_TEAMS ? IN_RECORDS : inGovernance);
      }
      const asAgent = { ...readers.nobody, headers: { authorization: `Bearer ${tokenOf("pay-bot")}` } };
      expectToHold("another team's agent", (await readEverything(server, asAgent, named)).answers, ["careAgent"]);
      expectToHold("the log", new Map([["log", server.output()]]), [], CARE_IDS);
      expectToHold("the webhooks", webhooks, CARE_IDS);

      const files = folders.flatMap(filesUnder).map((file) => [file, readFileSync(file, "latin1")]);
      expectToHold("the disk", new Map(files), IN_RECORDS);
      const output = async (...args) => new Map([[args.join(" "), await server.cli(...args, "--out", "-")]]);
      expectToHold("a backup", await output("backup"), IN_RECORDS);
      expectToHold("a bundle", await output("export"), IN_RECORDS);
      expectToHold("the rollouts", await output("export", "--rollouts"), [], [...left(ALL_TEAMS), "spanWords"]);
      expectToHold("the steps' CSV", await output("csv", "--content"), left(["careWords", "payWords"]), [
        ...left(ALL_TEAMS),
        "spanWords",
      ]);
      const unmasked = left([...ALL_TEAMS, "ssn", "diagnosis", "subject", "card", "latePath"]);
      expectToHold("the operator's export", await output("export", "--content"), unmasked, ["spanWords"]);
    }

    const reveal = () =>
      asReviewer(`steps/${named.steps[2]}/reveal`, { label: "ssn", reason: `Is it ${PLANTED.ssn}?` });
    expect(JSON.stringify(await reveal())).toContain(PLANTED.ssn);
    const wanted = { subject: PLANTED.subject, reason: `${PLANTED.subject} asked` };
    expect(JSON.stringify(await asReviewer("subjects/lookups", wanted))).toContain("ward-round-2");
    expect(JSON.stringify(await asReviewer("subjects/export", { ...wanted, format: "json" }))).toContain(PLANTED.ssn);
    await readAll([]);

    const { subject, ssn } = PLANTED;
    const erasure = { kind: "erasure", subject, title: `Forget ${subject}`, reason: `The holder of ${ssn} asked.` };
    const { id, digest } = await asReviewer("motions", { request: erasure });
    await ratify(server, { id, digest });
    named.motions.push(id);
    await readAll([...CARE_WORDS, "ssn", "diagnosis", "subject"]);
    expect(JSON.stringify(await asReviewer(`motions/${id}`))).toContain("Forget ");
  });
}
