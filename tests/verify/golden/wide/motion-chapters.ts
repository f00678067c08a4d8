import { signerOf } from "../keys.ts";
import { READ, tool } from "./narrator.ts";
import { listed } from "./policy.ts";

const amend = (patch) => ({ kind: "amendment", patch });
const stop = (agent) => ({ kind: "revocation", target: { agent } });
const PAY = tool("pay", { amount: 900 });

export async function returns({ open, propose, vote, ratify }) {
  await ratify("revoke unowned", stop("unowned"));
  await open("unowned-revoked", {}, "unowned");
  await ratify("remove the owner", amend({ agents: { unowned: { owner: null } } }), ["ada", "cy"]);
  await open("unowned-back", {}, "unowned");

  await propose("older amendment", amend({ agents: { older: {} } }));
  await vote("older amendment", "approve", "ada");
  await ratify("revoke older", stop("older"));
  await open("older-revoked", {}, "older");
  await vote("older amendment", "approve", "ben");
  await open("older-back", {}, "older");

  const before = await open("emptied-before", {}, "emptied");
  await ratify("revoke emptied", stop("emptied"));
  await open("emptied-revoked", {}, "emptied");
  await ratify("empty entry", amend({ agents: { emptied: {} } }));
  await open("emptied-back", {}, "emptied");
  await before("old-grant", READ);
}

export async function twoStops({ open, propose, vote }) {
  const act = await open("twice", {}, "twice");
  await propose("first stop", stop("twice"), "ada");
  await vote("first stop", "approve", "ada");
  await propose("second stop", stop("twice"), "ben");
  await vote("second stop", "approve", "ben");
  await act("under-both", READ);
  await vote("first stop", "reject", "ben", "cy", "dee");
  await act("under-one", READ);
  await vote("second stop", "reject", "ada", "cy", "dee");
  await act("under-none", READ);
}

export async function exceptions({ open, vote, ratify, wait }) {
  const rejected = await open("rejected");
  await rejected("first", PAY);
  await vote("rejected/first", "reject", "ada", "ben", "cy", "dee");
  const { motion } = await rejected("again", PAY);
  await vote("rejected/again", "approve", "dee");
  await rejected("excepted", PAY, { exception: motion });

  const shared = await open("shared");
  await shared("hand", { type: "delegate", to: "aide" });
  const asked = await shared("own", PAY);
  await shared("helper", PAY, { agent: "aide" });
  await vote("shared/own", "approve", "ben");
  await shared("borrowed", PAY, { agent: "aide", exception: asked.motion });

  const endings = {
    finished: (act) => act("done", { type: "finish", ok: true }),
    erased: () => ratify("erase", { kind: "erasure", trajectory: "erased" }),
    "revoked-agent": () => ratify("revoke gone", stop("gone")),
    "revoked-grant": () =>
      ratify("revoke a grant", { kind: "revocation", target: { trajectory: "revoked-grant", grant: "task" } }),
    expired: () => wait(2 * 3_600_000),
  };
  for (const [name, end] of Object.entries(endings)) {
    const act = await open(name, { expires: "1h" }, name === "revoked-agent" ? "gone" : "builder");
    const { motion } = await act("ask", PAY);
    await end(act);
    await vote(`${name}/ask`, "approve", "cy");
    await act("late", PAY, { exception: motion });
  }

  const loop = await open("loop", {}, "looper");
  for (let amount = 1; amount <= 105; amount++) await loop(`pay-${amount}`, tool("pay", { amount }));
}

export async function additions({ propose, vote, ratify }) {
  await propose("add anna", amend({ agents: { anna: listed("anna") } }));
  await vote("add anna", "approve", "ada");
  await propose("add pia", amend({ people: { pia: { access: "viewer" } } }));
  await ratify("add bruno", amend({ agents: { bruno: listed("bruno") } }));
  // The same proposer's open twin would have been given back instead.
  await ratify("add anna again", amend({ agents: { anna: listed("anna") } }));
}

export async function succession({ ratify }) {
  await ratify("next gate key", amend({ gate: { key: signerOf("next gate").publicKey, semantics: 1 } }));
}

/** A lowered quorum leaves two stops at 1 of 1. Nobody is left to vote on one, and a rejection ratifies the other. */
export async function strandedStops({ open, propose, vote, ratify }) {
  const [stranded, tied] = [await open("stranded", {}, "stranded"), await open("tied", {}, "tied")];
  for (const agent of ["stranded", "tied"]) {
    await propose(`stop ${agent}`, stop(agent));
    await vote(`stop ${agent}`, "approve", "ada");
  }
  await vote("stop stranded", "reject", "ben", "cy");
  await ratify("lower the quorum", amend({ authorities: { dee: null }, ratification: { quorum: 1 } }));
  await stranded("at-one-of-one", READ);
  await tied("at-one-of-one", READ);
  await vote("stop tied", "reject", "ben");
  await tied("after", READ);
}
