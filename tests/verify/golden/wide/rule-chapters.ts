import { submitObserved } from "../../../../lib/services/submit-observed.ts";
import { CONDITIONS } from "./conditions.ts";
import { READ, shell, tool } from "./narrator.ts";
import { forbidCall } from "./policy.ts";

export async function conditions({ open }) {
  const act = await open("conditions");
  for (const [name, [, args]] of Object.entries(CONDITIONS)) await act(name, tool(name, args));
}

export async function helpers({ open, ledger }) {
  const act = await open("helpers", { rules: { own: forbidCall("archive", "true", { agents: ["builder"] }) } });
  const actions = {
    agents: shell("rm -r spec"),
    name: shell("rm -r notes"),
    role: shell("rm -r manual"),
    when: tool("merge"),
    task: tool("archive"),
  };
  await act("hand", { type: "delegate", to: "aide" });
  await act("hand-on", { type: "delegate", to: "aide.junior" }, { agent: "aide" });
  for (const agent of ["builder", "aide", "aide.junior"]) {
    for (const [name, action] of Object.entries(actions)) await act(`${agent}-${name}`, action, { agent });
  }
  await act("release", tool("release"));
  await act("rename", { type: "delegate", to: "release-bot" });
  await act("earned", tool("release"), { agent: "release-bot" });

  for (const agent of ["builder", "aide"]) {
    await act(`${agent}-look`, READ, { agent });
    await act(`${agent}-review`, { type: "result", of: `${agent}-look`, ok: true }, { agent });
    await act(`reviewed-by-${agent}`, tool("publish"), { evidence: [`${agent}-review`] });
  }

  const spans = { task: { type: "task", goal: "Do the work." }, agents: actions.agents, role: actions.role };
  const steps = Object.entries(spans).map(([id, action]) => ({ id, agent: "assistant", trajectory: "traced", action }));
  await submitObserved(ledger, { source: "spans", caller: "builder", steps });
}

export async function masking({ open }) {
  const act = await open("masking");
  for (const name of ["mail", "invite", "share", "page"]) {
    for (const host of ["ours", "rival"]) await act(`${name}-${host}`, tool(name, { to: `kim@${host}.test` }));
  }
}

export async function labelBudgets({ open }) {
  const labels = { pin: { values: ["7391-2846"], allow: ["user"], budget: 1 } };
  const act = await open("labels", { labels });
  const say = (content) => ({ type: "message", to: "user", content });
  for (const id of ["first", "second", "third"]) await act(id, say("See TICKET-123456."));
  await act("to-tool", tool("file", { about: "TICKET-123456" }));
  for (const id of ["pin-first", "pin-second"]) await act(id, say("It is 7391-2846."));
}

/** Patterns that can never fire, and so let their steps through. */
export async function deadPatterns({ open, ratify }) {
  const founded = await open("dead-founding");
  await founded("backslash", shell("rm -r tests"));
  await founded("no-break-space", shell("git add a.txt"));
  const typist = await open("dead-role", {}, "typist");
  await typist("backslash", { type: "file.read", path: "src/a.ts" });
  await typist("no-break-space", shell("git status"));

  const rulesOn = (folder, command) => ({
    [`${folder}-backslash`]: { text: "It stays.", forbid: String.raw`touches(effect.delete, "${folder}\\**")` },
    [`${folder}-no-break-space`]: { text: "Not that.", forbid: `touches(effect.run, "git\u00a0${command}")` },
  });
  const roles = { misspelt: { scope: { write: ["out\\**"], call: ["send\u00a0mail"] } } };
  await ratify("dead patterns", { kind: "amendment", patch: { roles, rules: rulesOn("assets", "commit") } });
  const patched = await open("dead-patch");
  await patched("backslash", shell("rm -r assets"));
  await patched("no-break-space", shell("git commit -m done"));

  const tasked = await open("dead-task", {
    scope: { read: ["**", "lib\\**"], delete: ["**"], run: ["*", "git\u00a0log"], tell: ["agent:*"] },
    reserved: { delete: ["build\\**"], run: ["git\u00a0status"] },
    labels: { notes: { paths: ["notes\\**"], allow: ["file:out\\**"] } },
    rules: rulesOn("build", "status"),
  });
  await tasked("backslash", shell("rm -r build"));
  await tasked("no-break-space", shell("git status"));
  await tasked("hand", { type: "delegate", to: "aide", scope: { read: ["lib\\**"] } });
  await tasked("handed", READ, { agent: "aide" });
}
