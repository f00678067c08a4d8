import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import type { Database } from "../../lib/ledger/database/database.ts";
import { openDatabase } from "../../lib/ledger/database/open.ts";
import { proveByIdentity, proveByPassword, proveNothing, signInStateOf } from "../../lib/server/auth/accounts.ts";
import { inTurn, spendAttempt } from "../../lib/server/auth/attempts.ts";
import { acceptWithIdentity, acceptWithPassword, createInvite, invitedViewer } from "../../lib/server/auth/invites.ts";
import type { AuthContext } from "../../lib/server/auth/auth-context.ts";
import { sessionViewer, startSession } from "../../lib/server/auth/sessions.ts";
import { describeOnEachDatabase } from "../support/databases.ts";

const password = "caf\u00e9 on the corner";
const address = "192.0.2.1";
const HOUR = 3_600_000;
const problem = (name: string) => ({ details: { problem: name } });

// e2e/sign-in.spec.ts makes the same changes of people with real amendments.
describeOnEachDatabase("accounts", (fresh) => {
  const listed = new Map<string, number>();
  let database: Database;
  let auth: AuthContext;

  beforeAll(async () => {
    database = await openDatabase(await fresh());
    const people = () => Object.fromEntries([...listed.keys()].map((id) => [id, { access: "viewer" as const }]));
    auth = {
      database,
      ledger: {
        get head() {
          return { governance: { policy: { people: people() }, history: [] } };
        },
        lastSoundHead: async () => auth.ledger.head,
        listedSince: (id) => listed.get(id)!,
        // invitations.test.ts has a real ledger.
        transact: async () => {},
      },
    };
  });
  afterAll(() => database.close());
  afterEach(() => void vi.restoreAllMocks());

  const later = (milliseconds: number) => vi.spyOn(Date, "now").mockReturnValue(Date.now() + milliseconds);
  const viewerOf = async (session: string, demo = false) => (await sessionViewer(auth, session, { demo }))?.id;

  async function invite(person: string) {
    if (!listed.has(person)) listed.set(person, 0);
    return (await createInvite(auth, person)).path.replace("/invite/", "");
  }

  async function enrol(person: string) {
    return startSession(auth, await acceptWithPassword(auth, { token: await invite(person), password }));
  }

  test("a password works however its accents are spelled, and no secret is stored", async () => {
    const token = await invite("constructor");
    expect(await signInStateOf(auth, "constructor")).toBe("invited");
    await acceptWithPassword(auth, { token, password });
    const proof = await proveByPassword(auth, { person: "constructor", password: password.normalize("NFD"), address });
    const session = await startSession(auth, proof);
    expect(await viewerOf(session)).toBe("constructor");
    expect(await signInStateOf(auth, "constructor")).toBe("password");
    const stored = JSON.stringify(await database.query("SELECT * FROM sign_in_accounts, sign_in_sessions"));
    expect(stored).toContain("scrypt:");
    for (const secret of [token, password, session]) expect(stored).not.toContain(secret);
  });

  test("an invite is refused for an unlisted person, and for a lifetime out of range", async () => {
    await expect(createInvite(auth, "toString")).rejects.toMatchObject({ code: "not_found" });
    listed.set("brief", 0);
    for (const lifetime of ["0s", "31d", "soon", "1.5h", "1e1h"]) {
      await expect(createInvite(auth, "brief", { lifetime })).rejects.toMatchObject({ code: "invalid" });
    }
  });

  test("an invite survives a short password, and works for one of two who use it at once", async () => {
    const token = await invite("racer");
    await expect(acceptWithPassword(auth, { token, password: "elevenchars" })).rejects.toMatchObject(
      problem("bad_password"),
    );
    const both = await Promise.allSettled(
      ["a", "b"].map((subject) => acceptWithIdentity(auth, token, { issuer: "race", subject })),
    );
    expect(both.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
  });

  test("invites and sessions expire", async () => {
    const session = await enrol("sleeper");
    const token = await invite("late");
    later(12 * HOUR);
    expect(await viewerOf(session)).toBeUndefined();
    expect(await invitedViewer(auth, token)).toBeDefined();
    later(60 * HOUR);
    await expect(acceptWithPassword(auth, { token, password })).rejects.toMatchObject(problem("bad_invite"));
  });

  test("a new invite ends the password, the sessions and the invite before it", async () => {
    const session = await enrol("forgetful");
    const first = await invite("forgetful");
    await invite("forgetful");
    expect(await viewerOf(session)).toBeUndefined();
    expect(await invitedViewer(auth, first)).toBeUndefined();
    await expect(proveByPassword(auth, { person: "forgetful", password, address })).rejects.toMatchObject(
      problem("wrong_password"),
    );
  });

  test("somebody listed under a leaver's id gets no session, invite or link of theirs", async () => {
    const identity = { issuer: "https://id.example", subject: "leaver" };
    const session = await startSession(auth, await acceptWithIdentity(auth, await invite("leaver"), identity));
    const unused = await invite("absent");
    listed.set("leaver", 5).set("absent", 5);
    expect(await viewerOf(session)).toBeUndefined();
    expect(await invitedViewer(auth, unused)).toBeUndefined();
    await expect(proveByIdentity(auth, identity)).rejects.toMatchObject(problem("not_linked"));
    expect((await acceptWithIdentity(auth, await invite("returner"), identity)).person).toBe("returner");
  });

  test("the same subject at another issuer is somebody else", async () => {
    await acceptWithIdentity(auth, await invite("linked"), { issuer: "https://one.example", subject: "7" });
    expect((await proveByIdentity(auth, { issuer: "https://one.example", subject: "7" })).person).toBe("linked");
    await expect(proveByIdentity(auth, { issuer: "https://two.example", subject: "7" })).rejects.toMatchObject(
      problem("not_linked"),
    );
  });

  test("a demo session counts only on a demo server", async () => {
    await invite("fictional");
    const session = await startSession(auth, await proveNothing(auth, "fictional"));
    expect(await viewerOf(session, true)).toBe("fictional");
    expect(await viewerOf(session, false)).toBeUndefined();
  });

  test("ten wrong passwords shut one address out for 15 minutes, even with the right one", async () => {
    await enrol("target");
    const attempt = (guess: string, from = address) =>
      proveByPassword(auth, { person: "target", password: guess, address: from });
    const answers = await Promise.all(
      Array.from({ length: 11 }, () => attempt("wrong").catch((error) => error.details.problem)),
    );
    expect(answers).toEqual([...Array(10).fill("wrong_password"), "too_many_attempts"]);
    await expect(attempt(password)).rejects.toMatchObject(problem("too_many_attempts"));
    expect((await attempt(password, "192.0.2.2")).person).toBe("target");
    later(HOUR / 4);
    expect((await attempt(password)).person).toBe("target");
  });

  test("an account takes 100 attempts from all addresses together", async () => {
    const from = (host: number) => spendAttempt(database, { account: "popular", address: `192.0.2.${host}` });
    await Promise.all(Array.from({ length: 100 }, (_, host) => from(host)));
    await expect(from(200)).rejects.toMatchObject(problem("too_many_attempts"));
  });

  test("an id that could not exist is only a wrong password", async () => {
    await expect(proveByPassword(auth, { person: "a\0b", password, address })).rejects.toMatchObject(
      problem("wrong_password"),
    );
  });
});

test("a flood of sign-ins is turned away, and the line then moves again", async () => {
  await inTurn(async () => {});
  await new Promise(setImmediate);
  const flood = await Promise.allSettled(Array.from({ length: 40 }, () => inTurn(async () => "done")));
  expect(flood.filter(({ status }) => status === "rejected")).toHaveLength(8);
  expect(await inTurn(async () => "done")).toBe("done");
});
