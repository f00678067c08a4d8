import { createHash, createPrivateKey, sign } from "node:crypto";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { newPasskey } from "../../e2e/support/passkey.ts";
import { ZERO_HASH } from "../../lib/core/crypto/hash.ts";
import { signInMessage, voteMessage } from "../../lib/core/crypto/messages.ts";
import { passkeyChallenge } from "../../lib/core/crypto/passkey.ts";
import { verifierKeyOf } from "../../lib/ledger/open.ts";
import { proveByIdentity, proveByPassword } from "../../lib/server/auth/accounts.ts";
import { acceptWithIdentity, acceptWithPassword, createInvite, invitedViewer } from "../../lib/server/auth/invites.ts";
import { listPeople } from "../../lib/server/auth/list-people.ts";
import { inviteOfToken } from "../../lib/server/auth/passkey-invite-state.ts";
import {
  acceptWithPasskey,
  invitePeople,
  proposeInviteAgain,
  withdrawInvite,
} from "../../lib/server/auth/passkey-invites.ts";
import { newChallenge, proveByPasskey } from "../../lib/server/auth/passkey-sign-in.ts";
import { sessionViewer, startSession } from "../../lib/server/auth/sessions.ts";
import { viewerIn } from "../../lib/server/auth/viewer.ts";
import { readBundle } from "../../lib/services/evidence/bundle/export-bundle.ts";
import { pastExports } from "../../lib/services/evidence/list-exports.ts";
import { makeReport } from "../../lib/services/evidence/report/make-report.ts";
import { castVote } from "../../lib/services/motions/cast-vote.ts";
import { addComment, commentsOn } from "../../lib/services/motions/comment.ts";
import { submitMotion } from "../../lib/services/motions/propose-motion.ts";
import { viewMotion } from "../../lib/services/motions/view-motion.ts";
import { awaitedAgents } from "../../lib/services/people/list-awaited.ts";
import { proposeOwnKey } from "../../lib/services/people/propose-key.ts";
import { policyHistory } from "../../lib/services/policy/list-versions.ts";
import { recordOversight } from "../../lib/services/review/record-oversight.ts";
import { chamber } from "../governance/chamber.ts";
import { propose, ratify } from "../motions/support.ts";
import { describeOnEachDatabase } from "../support/databases.ts";
import { ballotOf, foundTestLedger, POLICY } from "../support/ledger.ts";
import { collect, verifyLines } from "../support/verify.ts";
import { verifyIndependently } from "../verify/independent/bundle.ts";

const password = "a long enough password";
const problem = (name) => ({ details: { problem: name } });
const sha256 = (data) => createHash("sha256").update(data).digest();

/** WebAuthn, section 6.3.3, as an authenticator that verified its user. */
function assertionBy({ privateKey }, message, origin, relyingParty = new URL(origin).hostname) {
  const data = Buffer.concat([sha256(relyingParty), Buffer.from([5, 0, 0, 0, 0])]);
  const client = Buffer.from(JSON.stringify({ type: "webauthn.get", challenge: passkeyChallenge(message), origin }));
  const key = createPrivateKey({ key: Buffer.from(privateKey, "base64"), format: "der", type: "pkcs8" });
  const signature = sign("sha256", Buffer.concat([data, sha256(client)]), key);
  return [data, client, signature].map((part) => part.toString("base64url")).join(".");
}

describeOnEachDatabase("people with passkeys", (fresh) => {
  const site = { publicUrl: "https://gate.example.com", secret: (purpose) => purpose };
  let ledger, auth;
  beforeAll(async () => {
    ledger = await foundTestLedger(await fresh(), {}, { clock: () => Date.now() });
    auth = { ledger, database: ledger.database, settings: site };
  });
  afterAll(() => ledger.close());
  afterEach(() => void vi.restoreAllMocks());

  const amend = (patch) => ratify(ledger, { kind: "amendment", patch });
  const statusOf = async (id) => (await viewMotion(ledger, id)).motion.status;
  const viewerOf = async (session) => (await sessionViewer(auth, session, { demo: false }))?.id;
  const as = (id) => viewerIn(ledger.head.governance.policy, id, ledger.now);
  const tokenIn = ({ path }) => path.replace("/invite/", "");
  const invite = async (id, inviter = "noor") =>
    tokenIn((await invitePeople(auth, inviter, [{ id, newcomer: { access: "viewer" } }]))[0]);

  async function vote(id, choice = "approve") {
    const { motion } = await viewMotion(ledger, id);
    for (const authority of ["ben", "cy"]) await castVote(ledger, id, ballotOf(authority, motion, choice));
  }
  function attemptBy(passkey, challenge = newChallenge(site)) {
    return { challenge, assertion: assertionBy(passkey, signInMessage(challenge), site.publicUrl) };
  }
  const signIn = async (passkey) => startSession(auth, await proveByPasskey(auth, site, attemptBy(passkey)));
  async function listed(id, entry = {}) {
    const passkey = newPasskey();
    await amend({ people: { [id]: { access: "viewer", keys: [passkey.key], ...entry } } });
    return passkey;
  }

  test("newcomers and a listed viewer all get in with one round of votes", async () => {
    const ids = ["dana", "eli", "fay"];
    const newcomer = { access: "viewer", teams: ["web"] };
    const links = await invitePeople(auth, "noor", [...ids.map((id) => ({ id, newcomer })), { id: "ivo" }]);
    const passkeys = [...links, "vera"].map(newPasskey);
    const motions = [];
    for (const [at, link] of links.entries()) {
      await acceptWithPasskey(auth, { token: tokenIn(link), key: passkeys[at].key });
      motions.push((await inviteOfToken(auth, tokenIn(link))).motion);
    }
    motions.unshift((await proposeOwnKey(ledger, "vera", passkeys[4].key)).id);
    await expect(signIn(passkeys[0])).rejects.toMatchObject(problem("awaits_votes"));
    expect((await listPeople(auth)).awaited.people.map(({ id }) => id)).toEqual(ids);
    expect(await viewMotion(ledger, motions[1])).toMatchObject({ proposerName: "noor", title: "Add dana as viewer" });
    const other = await propose(ledger, { kind: "amendment", patch: { name: "other" } });
    await castVote(ledger, motions[2], ballotOf("ben", (await viewMotion(ledger, motions[2])).motion, "approve"));
    const { additions } = await viewMotion(ledger, motions[1]);
    expect(additions.others.map(({ id }) => id)).toEqual([...motions.slice(2), motions[0]]);
    expect([additions.isOne, additions.others[0].undecided]).toEqual([true, ["ada", "cy"]]);
    expect((await viewMotion(ledger, other.id)).additions).toMatchObject({ isOne: false, others: { length: 5 } });
    await castVote(ledger, motions[2], ballotOf("cy", (await viewMotion(ledger, motions[2])).motion, "approve"));
    for (const id of motions.toSpliced(2, 1)) await vote(id);
    const signedIn = [];
    for (const passkey of passkeys) signedIn.push(await viewerOf(await signIn(passkey)));
    expect(signedIn).toEqual([...ids, "ivo", "vera"]);
    expect((await listPeople(auth)).invites).toEqual([]);
  });

  test("an invite from the dashboard opens no account and ends none, and only one use counts", async () => {
    const session = await startSession(
      auth,
      await acceptWithPassword(auth, { token: tokenIn(await createInvite(auth, "ada")), password }),
    );
    const token = tokenIn((await invitePeople(auth, "noor", [{ id: "ada" }]))[0]);
    await expect(acceptWithPassword(auth, { token, password })).rejects.toMatchObject(problem("bad_invite"));
    const passkeys = [newPasskey(), newPasskey()];
    const uses = await Promise.allSettled(passkeys.map(({ key }) => acceptWithPasskey(auth, { token, key })));
    expect(uses.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    await vote((await inviteOfToken(auth, token)).motion, "reject");
    await expect(proposeInviteAgain(auth, token)).rejects.toMatchObject(problem("bad_invite"));
    for (const passkey of passkeys) await expect(signIn(passkey)).rejects.toMatchObject(problem("unknown_passkey"));
    expect(await viewerOf(session)).toBe("ada");
  });

  test("a list with one bad entry invites nobody, and a viewer invites nobody", async () => {
    const good = { id: "gil", newcomer: { access: "viewer" } };
    const withEntry = (rest) => ({ id: "hal", newcomer: { access: "viewer", ...rest } });
    const bad = [
      [good, "given twice"],
      [{ ...good, id: "ada" }, "already lists ada"],
      [{ id: "nobody" }, "does not list nobody"],
      [withEntry({ until: "2001-01-01" }), "has already come"],
      [withEntry({ teams: ["a b"] }), "must be an id"],
    ];
    const { size } = ledger.head.tree;
    for (const [entry, why] of bad) await expect(invitePeople(auth, "noor", [good, entry])).rejects.toThrow(why);
    await expect(invitePeople(auth, "vera", [good])).rejects.toMatchObject({ code: "forbidden" });
    expect([ledger.head.tree.size, (await listPeople(auth)).invites]).toEqual([size, []]);
  });

  test("an invite ends when it is withdrawn, when its id is taken, and with its inviter's access", async () => {
    await amend({ people: { rex: { access: "reviewer" } } });
    const [unused, used, taken, orphan] = [
      await invite("u1"),
      await invite("u2"),
      await invite("u3"),
      await invite("u4", "rex"),
    ];
    await expect(invite("u1", "rex")).rejects.toThrow("noor has already invited u1");
    await expect(withdrawInvite(auth, as("rex"), "u1")).rejects.toMatchObject({ code: "forbidden" });
    await withdrawInvite(auth, as("ada"), "u1");
    await acceptWithPasskey(auth, { token: used, key: newPasskey().key });
    const { motion } = await inviteOfToken(auth, used);
    await withdrawInvite(auth, as("noor"), "u2");
    expect(await statusOf(motion)).toBe("withdrawn");
    await amend({ people: { u3: { access: "auditor" }, rex: { access: "viewer" } } });
    for (const token of [unused, used, taken, orphan]) {
      await expect(acceptWithPasskey(auth, { token, key: newPasskey().key })).rejects.toMatchObject(
        problem("bad_invite"),
      );
    }
  });

  test("a link survives a key that is refused, and a motion that is superseded", async () => {
    const [token, passkey] = [await invite("sue"), newPasskey()];
    const [adas] = ledger.head.governance.policy.authorities.ada.keys;
    await expect(acceptWithPasskey(auth, { token, key: adas })).rejects.toThrow("listed twice");
    await acceptWithPasskey(auth, { token, key: passkey.key });
    await amend({ name: "renamed" });
    await proposeInviteAgain(auth, token);
    await vote((await inviteOfToken(auth, token)).motion);
    expect(await viewerOf(await signIn(passkey))).toBe("sue");
  });

  test("a viewer proposes one more key of their own, and nothing else", async () => {
    const [held, { key }] = [(await listed("val")).key, newPasskey()];
    const own = { val: { keys: [held, key] } };
    for (const patch of [
      { people: { val: { keys: [key] } } },
      { people: { val: { ...own.val, access: "reviewer" } } },
      { people: { noor: { keys: [key] } } },
      { people: { ...own, ivo: null } },
      { people: own, name: "mine" },
      { authorities: { val: { keys: [key] } } },
    ]) {
      await expect(propose(ledger, { kind: "amendment", patch }, { person: "val" })).rejects.toMatchObject({
        code: "forbidden",
      });
    }
    const [first, second] = [
      await proposeOwnKey(ledger, "val", key),
      await proposeOwnKey(ledger, "val", newPasskey().key),
    ];
    const rival = await propose(ledger, { kind: "amendment", patch: { people: own } });
    await vote(second.id);
    expect([await statusOf(first.id), await statusOf(rival.id)]).toEqual(["withdrawn", "superseded"]);
  });

  test("an authority's second key of their own takes the place of the first, and of no other motion", async () => {
    const renaming = await submitMotion(
      ledger,
      { person: "ada" },
      { kind: "amendment", title: "Ada", reason: "", patch: { authorities: { ada: { name: "Ada L." } } } },
    );
    const first = await proposeOwnKey(ledger, "ada", newPasskey().key);
    const second = await proposeOwnKey(ledger, "ada", newPasskey().key);
    const statuses = await Promise.all([renaming.motion, first, second].map(({ id }) => statusOf(id)));
    expect(statuses).toEqual(["open", "withdrawn", "open"]);
  });

  test("asking for a founder's invite ends no passkey's session, as an invite from the command line does", async () => {
    const session = await signIn(await listed("flo"));
    await createInvite(auth, "flo", { founding: true });
    expect(await viewerOf(session)).toBe("flo");
    await createInvite(auth, "flo");
    expect(await viewerOf(session)).toBeUndefined();
  });

  test("a link does not propose its key again once that was removed", async () => {
    await amend({ people: { lou: { access: "viewer" } } });
    const token = tokenIn((await invitePeople(auth, "noor", [{ id: "lou" }]))[0]);
    await acceptWithPasskey(auth, { token, key: newPasskey().key });
    await vote((await inviteOfToken(auth, token)).motion);
    // This one repeats the first key, and the removal supersedes it.
    await proposeOwnKey(ledger, "lou", newPasskey().key);
    await amend({ people: { lou: { keys: null } } });
    expect((await inviteOfToken(auth, token)).status).toBe("refused");
    await expect(proposeInviteAgain(auth, token)).rejects.toMatchObject(problem("bad_invite"));
  });

  test("a challenge is fresh, this server's, used once, and signed for signing in here", async () => {
    const passkey = await listed("pia");
    const prove = (attempt) => proveByPasskey(auth, site, attempt);
    const good = attemptBy(passkey);
    const { challenge } = good;
    const signed = (...how) => prove({ challenge, assertion: assertionBy(passkey, ...how) });
    const message = signInMessage(challenge);
    await expect(signed(message, "https://gate.example.com:8443")).rejects.toMatchObject(problem("wrong_origin"));
    await expect(signed(message, site.publicUrl, "example.com")).rejects.toMatchObject(problem("wrong_origin"));
    await expect(signed(voteMessage(challenge, "approve"), site.publicUrl)).rejects.toMatchObject(
      problem("unknown_passkey"),
    );
    await expect(prove({ challenge, assertion: "" })).rejects.toMatchObject(problem("wrong_origin"));
    for (const other of ["", `9${challenge}`, newChallenge({ ...site, secret: () => "another ledger's" })]) {
      await expect(prove(attemptBy(passkey, other))).rejects.toMatchObject(problem("stale_challenge"));
    }
    const both = await Promise.allSettled([prove(good), prove(good)]);
    expect(both.map(({ status }) => status).sort()).toEqual(["fulfilled", "rejected"]);
    const late = attemptBy(passkey);
    vi.spyOn(Date, "now").mockReturnValue(Date.now() + 5 * 60_000);
    await expect(prove(late)).rejects.toMatchObject(problem("stale_challenge"));
  });

  test("a session ends with its key, for good, and the person's other sessions go on", async () => {
    const [lost, kept] = [await listed("kim"), newPasskey()];
    const holds = (...passkeys) => amend({ people: { kim: { keys: passkeys.map(({ key }) => key) } } });
    await holds(lost, kept);
    const sessions = [await signIn(lost), await signIn(kept)];
    for (const passkeys of [[kept], [kept, lost]]) {
      await holds(...passkeys);
      expect(await Promise.all(sessions.map(viewerOf))).toEqual([undefined, "kim"]);
    }
    await createInvite(auth, "kim");
    expect(await viewerOf(sessions[1])).toBeUndefined();
  });

  test("a record keeps the name of its time when the id passes to somebody else", async () => {
    await amend({
      people: { lee: { name: "First Lee", access: "reviewer" }, aud: { name: "First", access: "auditor" } },
    });
    const { id } = await propose(
      ledger,
      { kind: "amendment", patch: { agents: { late: { role: "lead" } } } },
      { person: "lee" },
    );
    expect(awaitedAgents(ledger.head.governance, ledger.now)).toMatchObject([{ id: "late", motion: id, needed: 2 }]);
    await vote(id);
    expect(awaitedAgents(ledger.head.governance, ledger.now)).toEqual([]);
    await addComment(ledger, { motion: id, person: "lee", text: "Mine." });
    await recordOversight(ledger, { act: { kind: "reveal", step: 1, label: "api-key" }, person: "lee" });
    await recordOversight(ledger, {
      act: { kind: "export", format: "bundle", selection: {}, content: false },
      person: "aud",
    });
    await invite("guest", "lee");
    await amend({ people: { lee: { name: "Second Lee" }, aud: { name: "Second" } } });
    const report = await makeReport(ledger);
    expect([
      (await commentsOn(ledger, id))[0].name,
      (await policyHistory(ledger)).versions[1].proposerName,
      (await pastExports(ledger)).rows[0].by,
      report.reveals.rows[0].by,
      report.invitations.rows.at(-1).by,
      report.motions.rows.find((row) => row.id === id).by,
    ]).toEqual(["First Lee", "First Lee", "First (aud)", ...Array(3).fill("First Lee (lee)")]);
  });

  test("a later holder of a proposer's id is not said to have proposed", async () => {
    const { id } = await propose(ledger, { kind: "revocation", target: { rule: "keep-tests" } }, { person: "ada" });
    await amend({ authorities: { ada: { name: "Another Ada" } } });
    expect((await viewMotion(ledger, id)).absentees[0].barred).toBe("has the id under which ada proposed it");
  });

  test("at their end date a person is gone everywhere, and lifting it brings back only their keys", async () => {
    const end = Date.now() + 60_000;
    const leaves = { access: "reviewer", until: new Date(end).toISOString() };
    const passkey = await listed("tim", leaves);
    await amend({ people: { sso: leaves, late: leaves } });
    const tokenFor = async (person) => tokenIn(await createInvite(auth, person));
    const identity = { issuer: "https://id.example", subject: "7" };
    await acceptWithIdentity(auth, await tokenFor("sso"), identity);
    const sessions = [
      await startSession(auth, await acceptWithPassword(auth, { token: await tokenFor("tim"), password })),
      await signIn(passkey),
    ];
    const [unused, theirs] = [await tokenFor("late"), await invite("friend", "tim")];
    async function expectGone() {
      expect(await Promise.all(sessions.map(viewerOf))).toEqual([undefined, undefined]);
      await expect(proveByPassword(auth, { person: "tim", password, address: "" })).rejects.toMatchObject(
        problem("wrong_password"),
      );
      await expect(proveByIdentity(auth, identity)).rejects.toMatchObject(problem("not_linked"));
      expect([await invitedViewer(auth, unused), await inviteOfToken(auth, theirs)]).toEqual([undefined, undefined]);
    }
    const clock = vi.spyOn(Date, "now").mockReturnValue(end - 1);
    expect(await Promise.all(sessions.map(viewerOf))).toEqual(["tim", "tim"]);
    clock.mockReturnValue(end);
    await expectGone();
    await expect(signIn(passkey)).rejects.toMatchObject(problem("unknown_passkey"));
    await expect(createInvite(auth, "tim")).rejects.toThrow("ended at");
    await expect(proposeOwnKey(ledger, "tim", newPasskey().key)).rejects.toMatchObject({ code: "forbidden" });
    const act = { kind: "reveal", step: 1, label: "api-key" };
    await expect(recordOversight(ledger, { act, person: "tim" })).rejects.toMatchObject({ code: "forbidden" });
    expect((await listPeople(auth)).people.filter(({ hasLeft }) => hasLeft)).toHaveLength(3);
    await amend({ people: { tim: { until: null }, sso: { until: null }, late: { until: null } } });
    await expectGone();
    expect(await viewerOf(await signIn(passkey))).toBe("tim");
  });

  test("both verifiers accept all of it", async () => {
    const lines = await collect((await readBundle(ledger)).lines);
    const key = verifierKeyOf(ledger.head.governance);
    expect((await verifyLines(lines, { key })).failures).toEqual([]);
    expect(
      verifyIndependently(
        lines.map((line) => JSON.parse(line)),
        key,
      ),
    ).toBe(ledger.head.tree.size);
  });
});

const END = "2026-01-02T00:00:00.000Z";
const invites = { kind: "invite", invited: "dana", stage: "issued" };
const exports = { kind: "export", format: "bundle", selection: {}, content: false };

test.each([
  ["an export just before the end date", true, 2, { ...exports, person: "ivo", time: "2026-01-01T23:59:59.999Z" }],
  ["an export at the end date", false, 2, { ...exports, person: "ivo", time: END }],
  ["a sign-in invite for somebody who has left", false, 2, { ...invites, invited: "ivo", time: END }],
  ["a reviewer's invite of a newcomer", true, 2, { ...invites, person: "noor" }],
  ["the same in version 1", false, 1, { ...invites, invited: "vera", person: "noor" }],
  ["a viewer's invite", false, 2, { ...invites, person: "vera" }],
  ["a person's invite that ends a sign-in", false, 2, { ...invites, invited: "ada", person: "noor", replaces: true }],
  ["a withdrawal by nobody", false, 2, { ...invites, invited: "vera", stage: "withdrawn" }],
])("both verifiers judge %s as sound: %s", async (_, isSound, semantics, act) => {
  const people = { ...POLICY.people, ivo: { access: "auditor", ...(semantics > 1 && { until: END }) } };
  const house = chamber({ ...POLICY, people }, semantics);
  const [founding] = house.records;
  const lines = house.bundle([
    founding,
    { v: 1, index: 1, time: founding.time, chain: "#oversight", prev: ZERO_HASH, ...act },
  ]);
  const { failures } = await verifyLines(
    lines.map((line) => JSON.stringify(line)),
    { key: house.key },
  );
  expect(failures.map(({ code }) => code)).toEqual(isSound ? [] : ["oversight"]);
  const second = () => verifyIndependently(lines, house.key);
  if (isSound) expect(second()).toBe(2);
  else expect(second).toThrow(/a person|an invite/);
});
