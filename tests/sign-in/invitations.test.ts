import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { signInStateOf } from "../../lib/server/auth/accounts.ts";
import { acceptWithIdentity, acceptWithPassword, createInvite } from "../../lib/server/auth/invites.ts";
import { listPeople } from "../../lib/server/auth/list-people.ts";
import { replacementsOf } from "../../lib/server/auth/replacements.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { problemOf } from "../../lib/ledger/integrity/check-row.ts";
import { invitationsOf, recordInvitation } from "../../lib/services/admin/record-invitation.ts";
import { makeReport } from "../../lib/services/evidence/report/make-report.ts";
import { runCliAsync } from "../support/cli.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { startTestServer } from "../support/ledger.ts";
import { verifyLines } from "../support/verify.ts";

const password = "a long enough password";

describeOnEachDatabase("invitations", (fresh) => {
  let server, ledger, auth;
  beforeAll(async () => {
    server = await startTestServer(await fresh());
    ({ ledger } = server);
    auth = { ledger, database: ledger.database };
  });
  afterAll(() => server.close());
  afterEach(() => void vi.restoreAllMocks());

  const invite = async (person) => (await createInvite(auth, person)).path.replace("/invite/", "");
  const storyOf = async (person) =>
    (await invitationsOf(ledger, person)).reverse().map(({ stage, replaces }) => (replaces ? "replacing" : stage));
  const cannotRecord = () => vi.spyOn(ledger, "transact").mockRejectedValueOnce(new Error("The disk is full."));

  test("are recorded with their use, and only one that ends a sign-in is a replacement", async () => {
    await invite("noor");
    await acceptWithPassword(auth, { token: await invite("noor"), password });
    expect(await replacementsOf(ledger, "noor")).toBeUndefined();
    await acceptWithIdentity(auth, await invite("noor"), { issuer: "https://id.example", subject: "7" });
    const token = await invite("noor");
    expect(await storyOf("noor")).toEqual(["issued", "issued", "accepted", "replacing", "accepted", "replacing"]);
    expect(JSON.stringify(await ledger.database.query("SELECT bytes FROM records"))).not.toContain(token);
    expect(await replacementsOf(ledger, "noor")).toMatchObject({ count: 2, isNews: true });
    vi.spyOn(ledger, "now", "get").mockReturnValue(Date.now() + 31 * 86_400_000);
    expect(await replacementsOf(ledger, "noor")).toMatchObject({ count: 2, isNews: false });
  });

  test("make no link and let nobody in without a record", async () => {
    const token = await invite("ivo");
    cannotRecord();
    await expect(acceptWithPassword(auth, { token, password })).rejects.toThrow("full");
    expect(await signInStateOf(auth, "ivo")).toBe("invited");
    await acceptWithPassword(auth, { token, password });
    cannotRecord();
    await expect(invite("ivo")).rejects.toThrow("full");
    expect([await signInStateOf(auth, "ivo"), await storyOf("ivo")]).toEqual(["password", ["issued", "accepted"]]);
  });

  test("record one use when two race for a link", async () => {
    const token = await invite("ben");
    await Promise.allSettled(["a", "b"].map((subject) => acceptWithIdentity(auth, token, { issuer: "race", subject })));
    expect(await storyOf("ben")).toEqual(["issued", "accepted"]);
  });

  test("from the command say what they replace", async () => {
    await acceptWithPassword(auth, { token: await invite("vera"), password });
    const { dataDir, databaseUrl } = server.location;
    const env = databaseUrl ? { DATABASE_URL: databaseUrl } : {};
    const { stderr } = await runCliAsync(["invite", "vera", "--data", dataDir], { env });
    expect(stderr).toContain("vera had a sign-in, which has ended");
    expect(await storyOf("vera")).toEqual(["issued", "accepted", "replacing"]);
  });

  test("of a leaver are not held against the next person of that id", async () => {
    await server.ratify({ kind: "amendment", patch: { people: { vera: null } } });
    await expect(recordInvitation(ledger, { invited: "vera", stage: "issued" })).rejects.toThrow("does not list");
    await server.ratify({ kind: "amendment", patch: { people: { vera: { access: "viewer" } } } });
    expect(await replacementsOf(ledger, "vera")).toBeUndefined();
  });

  test("are on the People page, in the report and in a bundle that verifies", async () => {
    const { invitations, people } = await listPeople(server.runtime);
    expect(invitations).toHaveLength(13);
    expect(people.filter(({ replacements }) => replacements).map(({ id }) => id)).toEqual(["noor"]);
    expect((await makeReport(ledger)).invitations.rows).toEqual(invitations.toReversed());
    const { lines } = await readBundle(ledger);
    expect((await verifyLines(lines, { key: verifierKeyOf(ledger.head.governance) })).failures).toEqual([]);
    const rows = await ledger.database.query("SELECT * FROM records WHERE kind = 'invite'");
    const problems = rows.map((row) => problemOf(row, row.leaf, new Set()));
    expect(problems).toEqual(Array(13).fill(undefined));
  });
});
