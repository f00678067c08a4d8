import { credentialOf } from "../../../support/ledger.ts";
import { passkeyOf, signerOf } from "../keys.ts";
import { CONDITIONS } from "./conditions.ts";
import { es256PasskeyOf, newRs256Passkey } from "./passkeys.ts";

export const VOTERS = { ada: signerOf("ada"), ben: es256PasskeyOf("ben"), cy: passkeyOf("cy"), dee: newRs256Passkey() };

const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)]));

export const listed = (agent, role = "dev") => ({ role, opensTasks: true, tokens: [credentialOf(agent).token] });
export const forbidCall = (tool, condition, rest = {}) => ({
  text: `A rule on ${tool}.`,
  forbid: `"${tool}" in effect.call && (${condition})`,
  ...rest,
});
const permitCall = (tool, condition, rest = {}) => ({
  text: `A permit for ${tool}.`,
  permit: `"${tool}" in effect.call && (${condition})`,
  priority: 1,
  ...rest,
});

const OWNED = ["unowned", "older", "emptied", "twice", "stranded", "tied", "gone"];
const scope = { read: ["**"], write: ["**"], delete: ["**"], run: ["*"], fetch: ["*"], call: ["*"] };
const tell = ["user", "agent:*"];

export const POLICY = {
  name: "golden-wide",
  gate: { semantics: 1 },
  authorities: mapValues(VOTERS, ({ publicKey }) => ({ keys: [publicKey] })),
  people: { noor: { access: "reviewer" }, omar: { access: "reviewer" }, ivo: { access: "auditor" } },
  // A century, so that what was open stays open.
  ratification: { expires: "36500d" },
  roles: {
    dev: { scope: { ...scope, tell } },
    misspelt: { scope: { read: ["src\\**"], run: ["git\u00a0status"], tell } },
  },
  agents: {
    ...Object.fromEntries(["builder", "looper"].map((agent) => [agent, listed(agent)])),
    ...Object.fromEntries(OWNED.map((agent) => [agent, { ...listed(agent), owner: "omar" }])),
    typist: listed("typist", "misspelt"),
  },
  tools: { open: { read: ["path"] } },
  labels: {
    address: { patterns: ["[a-z]+@[a-z]+[.]test"], allow: ["tool:*"] },
    ticket: { patterns: ["TICKET-[0-9]{6}"], allow: ["user", "tool:*"], budget: 2 },
    misspelt: { paths: ["secrets\\**"], allow: ["file:vault\\**"] },
  },
  rules: {
    ...mapValues(CONDITIONS, ([condition], name) => forbidCall(name, condition)),

    "by-agents": { text: "builder keeps specs.", agents: ["builder"], forbid: 'touches(effect.delete, "spec/**")' },
    "by-name": { text: "builder keeps notes.", forbid: 'agent == "builder" && touches(effect.delete, "notes/**")' },
    "by-role": { text: "dev keeps manuals.", forbid: 'role == "dev" && touches(effect.delete, "manual/**")' },
    "needs-proof": { text: "builder cites.", agents: ["builder"], when: '"merge" in effect.call', needs: "cited.ok" },
    reviewed: { text: "Another agent reviews.", when: '"publish" in effect.call', needs: "cited.agent != agent" },
    "no-release": forbidCall("release", "true", { kind: "defeasible" }),
    "release-bots": permitCall("release", "true", { agents: ["release-*"] }),

    "only-ours": forbidCall("mail", '!args.to.endsWith("@ours.test")'),
    "not-rivals": forbidCall("invite", 'args.to.endsWith("@rival.test")'),
    "no-share": forbidCall("share", "true", { kind: "defeasible" }),
    "share-unless-rival": permitCall("share", '!args.to.endsWith("@rival.test")'),
    "no-page": forbidCall("page", "true", { kind: "defeasible" }),
    "page-ours": permitCall("page", 'args.to.endsWith("@ours.test")'),

    backslash: { text: "Tests stay.", forbid: String.raw`touches(effect.delete, "tests\\**")` },
    "no-break-space": { text: "No staging.", forbid: 'touches(effect.run, "git\u00a0add")' },

    ask: forbidCall("pay", "true", { kind: "escalation" }),
  },
};
