import { createHash, generateKeyPairSync, sign } from "node:crypto";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { describeVoting, idFromName, votingFor } from "../../components/founding/founders.ts";
import { keyOfCredential } from "../../components/motions/credential-key.ts";
import { encodeAssertion, encodePasskey, passkeyChallenge } from "../../lib/core/crypto/passkey.ts";
import { acceptWithPassword, createInvite } from "../../lib/server/auth/invites.ts";
import { actOnFounding } from "../../lib/server/founding/act.ts";
import { foundingToken } from "../../lib/server/founding/links.ts";
import { confirmationMessage, foundingDigest } from "../../lib/services/admin/founding/digest-founding.ts";
import { problemsOf } from "../../lib/services/admin/founding/check-plan.ts";
import { latestInvitations } from "../../lib/services/admin/record-invitation.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { SIGNERS, startTestServer } from "../support/ledger.ts";

const hash = (data) => createHash("sha256").update(data).digest();

function newPasskey() {
  const { publicKey, privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  const { x, y } = publicKey.export({ format: "jwk" });
  const hex = (text) => Buffer.from(text, "base64url").toString("hex");
  const cose = Buffer.from(`a5010203262001215820${hex(x)}225820${hex(y)}`, "hex");
  function assertion(message) {
    const data = Buffer.concat([hash("localhost"), Buffer.of(5, 0, 0, 0, 1)]);
    const client = Buffer.from(
      JSON.stringify({ type: "webauthn.get", challenge: passkeyChallenge(message), origin: "http://localhost" }),
    );
    const signature = sign("sha256", Buffer.concat([data, hash(client)]), privateKey);
    const [authenticatorData, clientDataJSON] = [data, client].map((bytes) => bytes.toString("base64url"));
    return encodeAssertion({ authenticatorData, clientDataJSON, signature: signature.toString("base64url") });
  }
  return { cose, key: encodePasskey(cose), assertion };
}

const founders = ["ada", "ben"].map((id) => ({ id, name: id.toUpperCase() }));
const PLAN = { founders, quorum: 2, selfApproval: true, policyText: "name: first\nratification: { expires: 2d }\n" };

describe("a new credential's key", () => {
  const { cose, key } = newPasskey();
  const dataOf = (flags, ...rest) =>
    Buffer.concat([hash("localhost"), Buffer.of(flags), Buffer.alloc(20), Buffer.of(0, 3, 1, 2, 3), ...rest]);
  const credProtect = Buffer.from("a16b6372656450726f7465637402", "hex");

  test("is read with or without extensions after it", () => {
    expect(keyOfCredential(dataOf(0x45, cose))).toBe(key);
    expect(keyOfCredential(dataOf(0xc5, cose, credProtect))).toBe(key);
  });

  test("is refused without user verification, or when cut short", () => {
    expect(() => keyOfCredential(dataOf(0x41, cose))).toThrow("did not check who you are");
    expect(() => keyOfCredential(dataOf(0x45, cose.subarray(0, -1)))).toThrow("gave no");
  });
});

describe("a founding plan", () => {
  test.each([1, 2, 3, 7])("starts %i founders on a quorum that they can meet", (count) => {
    const many = Array.from({ length: count }, (_, at) => ({ id: `p${at}`, name: "P" }));
    expect(problemsOf({ ...PLAN, founders: many, ...votingFor(count) })).toEqual({ people: [], policy: [] });
    expect(describeVoting(votingFor(count), count).isAlone).toBe(count === 1);
  });

  test("names what is wrong, and the line of a policy's problem", () => {
    expect(problemsOf({ ...PLAN, selfApproval: false }).people[0]).toContain("self-approval");
    expect(problemsOf({ ...PLAN, founders: [founders[0], founders[0]] }).people[0]).toContain("same id");
    expect(problemsOf({ ...PLAN, policyText: "name: a\nrulez: {}\n" }).policy).toMatchObject([{ line: 2 }]);
    expect(problemsOf({ ...PLAN, policyText: "- a list" }).policy).toHaveLength(1);
  });

  test("suggests an id", () => expect(["Zoë Müller", " ", "李"].map(idFromName)).toEqual(["zoe", "", ""]));
});

describeOnEmbedded("founding in the browser", (fresh) => {
  let server, location, organiser, bens;
  const passkey = newPasskey();
  const act = (token, move) => actOnFounding(server.runtime, { token, ...move });
  const refusal = (token, move) =>
    act(token, move).then(
      () => "accepted",
      ({ code }) => code,
    );
  const digestNow = async () => foundingDigest((await act(bens, { act: "look" })).charter);
  const confirmAsBen = (digest) => ({
    act: "confirm",
    id: "ben",
    digest,
    signature: passkey.assertion(confirmationMessage(digest)),
  });
  beforeAll(async () => {
    server = await startTestServer((location = await fresh()), null);
    organiser = foundingToken(server.runtime.settings);
  });
  afterAll(() => server.close());

  test("takes the printed link, and a founder's link acts only for that founder", async () => {
    expect(await refusal("", { act: "plan", plan: PLAN })).toBe("forbidden");
    expect(await refusal(organiser, { act: "plan", plan: { ...PLAN, quorum: 3 } })).toBe("invalid");
    bens = (await act(organiser, { act: "plan", plan: PLAN })).founders[1].link.split("#")[1];
    expect(JSON.stringify(await act(bens, { act: "look" }))).not.toContain("/found#");
    for (const move of [{ act: "plan", plan: PLAN }, { act: "enrol", id: "ada", key: passkey.key }, { act: "found" }]) {
      expect(await refusal(bens, move)).toBe("forbidden");
    }
  });

  test("refuses one key under two names, and keeps keys over a restart", async () => {
    await act(bens, { act: "enrol", id: "ben", key: passkey.key });
    expect(await refusal(organiser, { act: "enrol", id: "ada", key: passkey.key })).toBe("conflict");
    expect(await refusal(organiser, { act: "enrol", id: "ada", key: "ed25519:short" })).toBe("invalid");
    await server.close();
    server = await startTestServer(location, null);
    const view = await act(organiser, { act: "enrol", id: "ada", key: SIGNERS.ada.publicKey });
    expect(view.charter.policy.authorities.ben.keys).toEqual([passkey.key]);
  });

  test("keeps a founder's key and link under a new id, and gives them to nobody new", async () => {
    const renamed = { ...PLAN, founders: [founders[0], { id: "benji", name: "Benji" }] };
    expect(await refusal(organiser, { act: "plan", plan: renamed, formerIds: ["ada", "ada"] })).toBe("invalid");
    await act(organiser, { act: "plan", plan: renamed, formerIds: [null, "ben"] });
    expect((await act(bens, { act: "look" })).founders).toMatchObject([
      { id: "ada", key: undefined },
      { id: "benji", key: passkey.key, isMine: true },
    ]);
    await act(organiser, { act: "plan", plan: PLAN, formerIds: ["ada", "benji"] });
    await act(organiser, { act: "enrol", id: "ada", key: SIGNERS.ada.publicKey });
    const digest = await digestNow();
    await act(organiser, { act: "plan", plan: PLAN });
    expect(await digestNow()).toBe(digest);
  });

  test("writes nothing until everyone has confirmed the digest as it now stands", async () => {
    const old = await digestNow();
    expect(await refusal(organiser, { act: "confirm", id: "ben", digest: old })).toBe("bad_signature");
    await act(bens, confirmAsBen(old));
    await act(organiser, { act: "plan", plan: { ...PLAN, quorum: 1 } });
    const digest = await digestNow();
    await act(organiser, { act: "confirm", id: "ada", digest });
    expect(await refusal(organiser, { act: "found", digest: old })).toBe("conflict");
    expect(await refusal(organiser, { ...confirmAsBen(old), digest })).toBe("bad_signature");
    expect(await refusal(organiser, { act: "found", digest })).toBe("not_yet");
    expect(server.runtime.ledger).toBeUndefined();

    await act(bens, confirmAsBen(digest));
    expect((await act(organiser, { act: "found", digest })).founded.digest).toBe(digest);
    expect(server.runtime.ledger.head.governance.policy.ratification).toEqual({
      quorum: 1,
      selfApproval: true,
      expires: "2d",
    });
  });

  test("afterwards gives a founder invites until one is used, and changes nothing more", async () => {
    expect(await refusal(bens, { act: "invite", id: "ada" })).toBe("forbidden");
    expect((await act(bens, { act: "invite", id: "ben" })).invite).toMatch(/^\/invite\//);
    const { ledger } = server.runtime;
    expect(await latestInvitations(ledger, 5)).toMatchObject([{ invited: "ben", founding: true }]);
    const auth = { ledger, database: ledger.database };
    const { invite } = await act(bens, { act: "invite", id: "ben" });
    await acceptWithPassword(auth, { token: invite.split("/").at(-1), password: "a long enough password" });
    expect(await refusal(organiser, { act: "invite", id: "ben" })).toBe("closed");
    await createInvite(auth, "ada");
    expect(await refusal(organiser, { act: "invite", id: "ada" })).toBe("closed");
    expect(await refusal(organiser, { act: "plan", plan: PLAN })).toBe("closed");
    expect(await refusal(bens, { act: "enrol", id: "ben", key: SIGNERS.ben.publicKey })).toBe("closed");
  });
});
