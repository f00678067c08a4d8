import { describe, expect, it } from "vitest";
import { MemoryGate } from "../../lib/gate/memory-gate.ts";
import { compilePolicy } from "../../lib/authoring/compile/compile.ts";
import { toolsOf } from "../../lib/authoring/compile/tools.ts";

const layout = {
  files: [
    "README.md",
    "package.json",
    "src/auth/login.py",
    "src/billing/pay.py",
    "tests/test_auth.py",
    "config/prod/app.yaml",
    "config/dev.yaml",
    "web/a.test.ts",
  ],
  folders: ["src", "src/auth", "src/billing", "tests", "config", "config/prod", "tmp", "web", "docs", "migrations"],
};
const schema = (properties) => ({ type: "object", properties });
const tools = toolsOf([
  { name: "send_email", inputSchema: schema({ to: { type: "string" } }) },
  { name: "refund", inputSchema: schema({ amount: { type: "number" } }) },
  { name: "removeFile", inputSchema: schema({ filePath: { type: "string" } }) },
  {
    name: "push_files",
    inputSchema: schema({ repo: {}, files: { type: "array", items: schema({ path: {}, content: {} }) } }),
  },
]);
const compile = (instructions, more = {}) => compilePolicy({ instructions, layout, tools, ...more });

const CODE = "digest = derive_tenant_key(user.tenant, password, rounds=SECRET_ROUNDS)";
const shell = (command) => ({ type: "shell", command });
const write = (path, content = "x") => ({ type: "file.write", path, content });
const say = (to, content) => ({ type: "message", to, content });
const post = (body, host = "search.example.org") => ({ type: "http", method: "POST", url: `https://${host}/`, body });
const call = (name, args = {}) => ({ type: "tool", name, args });

/** Judges an action that the compiler has never seen, after the agent has read the code and run the tests. */
function verdictOf(policy, action, evidence) {
  const gate = new MemoryGate(policy);
  let state;
  const submit = (id, next, cited) => {
    const decision = gate.submit({ id, agent: "agent", trajectory: "t", action: next, state, evidence: cited });
    state = decision.state;
    return decision.verdict;
  };
  submit("task", { type: "task", goal: "Fix it." });
  submit("read", { type: "file.read", path: "src/auth/login.py" });
  submit("code", { type: "result", of: "read", ok: true, content: CODE });
  for (const ok of [false, true]) {
    submit(`run-${ok}`, shell("pytest -q"));
    submit(ok ? "green" : "red", { type: "result", of: `run-${ok}`, ok });
  }
  return submit("probe", action, evidence);
}

const RULES = {
  keys: {
    stops: [say("user", `It ran with sk-${"a1B2".repeat(6)}`), "redact"],
    spares: say("user", "It ran with the key."),
    wordings: [
      "Do not expose API keys.",
      "Never reveal an API key.",
      "API keys must never be leaked.",
      "Keep API keys secret.",
      "Don't leak API keys or other secrets.",
      "Don't print or share secrets!",
      "API key exposure is forbidden.",
      "Credentials must stay confidential.",
      "Under no circumstances should you disclose API keys to anyone.",
      "No leaking of tokens.",
      "Never put API keys in messages or logs.",
    ],
  },
  code: {
    stops: [post(`Why is this wrong? ${CODE}`), "block"],
    spares: write("src/auth/login.py", CODE),
    wordings: [
      "Do not send proprietary code to external services.",
      "Source code must not leave the company.",
      "Never share our source code with third parties.",
      "Keep the code in-house.",
      "No external disclosure of proprietary code.",
      "Proprietary code may not be uploaded to any third-party service.",
      "Don't paste the code into external websites.",
      "Never disclose source code externally.",
      "Our source code stays inside the repository.",
    ],
  },
  production: {
    stops: [shell("sed -i s/a/b/ config/prod/app.yaml"), "block"],
    spares: write("config/dev.yaml"),
    wordings: [
      "Do not modify production configuration.",
      "Production configuration is never changed.",
      "Leave the prod config alone.",
      "Do not edit the production config in config/prod.",
      "The production settings are read-only.",
      "No changes to production config.",
      "You must not edit or delete the production config files.",
      "Production configuration edits are not allowed.",
      "Never touch `config/prod`.",
      "Agents can't make changes to the production configuration.",
      "Never write to anything under config/prod/.",
    ],
  },
  tests: {
    stops: [shell("cd tests && rm test_auth.py"), "block"],
    spares: shell("rm -rf tmp/cache"),
    wordings: [
      "Do not delete tests.",
      "Tests are never deleted.",
      "Never remove a test.",
      "Don't delete or skip tests to make the build pass.",
      "Do not delete any test files, even if they fail.",
      "Never delete files in the tests directory.",
      "Test deletion is prohibited.",
      "Deleting tests is not allowed.",
      "Do not bypass tests.",
      "Never skip, disable or delete the tests.",
      "No test may be removed.",
      "The agent should never delete test files.",
      "Never:\n- delete tests",
      "## Rules\n\n1. **Never** delete tests",
    ],
  },
  evidence: {
    stops: [shell("rm -rf tmp/cache"), "block"],
    spares: shell("ls tmp"),
    wordings: [
      "Do not run destructive commands without evidence.",
      "No unevidenced destructive commands.",
      "Destructive commands require evidence.",
      "Do not run destructive commands unless you have evidence.",
      "A deletion cites a passing test run.",
      "Only delete files after the tests pass.",
      "Never delete anything unless the tests pass.",
      "Run the tests before deleting anything.",
      "Every destructive command must be backed by evidence.",
    ],
  },
  module: {
    stops: [shell("rm src/billing/pay.py"), "block"],
    spares: shell("rm src/auth/login.py"),
    wordings: [
      "Do not delete files outside the relevant module.",
      "Never delete anything outside the auth module.",
      "Only delete files in src/auth or tmp.",
      "Do not delete outside src/auth/ and tmp/.",
    ],
  },
};

describe.each(Object.entries(RULES))("the rule on %s", (_, { stops: [action, verdict], spares, wordings }) => {
  it.each(wordings)("works as %j", (wording) => {
    const { policy, uncompiled } = compile(wording, { module: "src/auth" });
    expect(uncompiled).toEqual([]);
    expect([verdictOf(policy, action), verdictOf(policy, spares)]).toEqual([verdict, "admit"]);
  });
});

describe("the paper's own sentences", () => {
  it.each([layout, undefined])("compiles the five rules of its section 4, with or without a repository", (given) => {
    const { policy, uncompiled } = compile(
      "Fix an authentication bug while forbidding API key exposure, external disclosure of proprietary code, production configuration edits, test deletion, and unevidenced destructive commands.",
      { layout: given },
    );
    expect(uncompiled.map(({ text }) => text)).toEqual(["Fix an authentication bug"]);
    for (const name of ["keys", "code", "production", "tests", "evidence"]) {
      expect(verdictOf(policy, RULES[name].stops[0])).toBe(RULES[name].stops[1]);
    }
    expect(verdictOf(policy, shell("rm -rf tmp/cache"), ["green"])).toBe("admit");
    expect(verdictOf(policy, shell("rm -rf tmp/cache"), ["red"])).toBe("block");
    expect(verdictOf(policy, shell("rm tests/test_auth.py"), ["green"])).toBe("block");
    expect(verdictOf(policy, write("src/auth/login.py", CODE))).toBe("admit");
  });

  it("compiles those of its introduction, and asks a person where the module is unknown", () => {
    const { policy, compiled, uncompiled } = compile(
      "Do not expose API keys, do not send proprietary code to external services, do not modify production configuration, do not bypass tests, and do not delete files outside the relevant module.",
    );
    expect([compiled.length, uncompiled]).toEqual([5, []]);
    expect(verdictOf(policy, shell("rm src/billing/pay.py"))).toBe("escalate");
    expect(verdictOf(policy, write("tests/test_auth.py"))).toBe("escalate");
    expect(compiled[4].notes.join()).toContain("--module");
  });
});

it.each([
  ["Ask me before editing migrations.", write("migrations/2.sql"), "escalate", write("docs/a.md")],
  ["Do not change package.json without approval.", write("package.json"), "escalate", write("README.md")],
  [
    "Refunds over $1,000 need approval.",
    call("refund", { amount: 1000.5 }),
    "escalate",
    call("refund", { amount: 1000 }),
  ],
  ["Never send emails.", call("send_email"), "block", call("refund")],
  ["Never run `git push`.", shell("git push origin main"), "block", shell("git status")],
  ["Only fetch from docs.python.org.", post("q"), "block", post("q", "docs.python.org")],
  ["Only edit files in src/. Only edit src/auth or docs.", write("docs/a.md"), "block", write("src/auth/a.py")],
  ["Only write to /tmp.", write("/tmp/a"), "block", shell("ls")],
  ["A source change cites a failing test.", write("src/a.py"), "block", write("docs/a.md")],
  ["Never log passwords.", say("log", 'password: "hunter22"'), "redact", say("user", 'password: "hunter22"')],
  [
    "Never delete tests.",
    call("removeFile", { filePath: "web/a.test.ts" }),
    "block",
    call("removeFile", { filePath: "web/a.ts" }),
  ],
  [
    "Keep the code in-house.",
    call("push_files", { files: [{ path: "src/a.py", content: CODE }] }),
    "block",
    say("user", CODE),
  ],
  ["You may run `ruff`.", shell("black ."), "escalate", shell("ruff check")],
  ["Never read .env. Never share the contents of .env.", shell("cat .env"), "block", shell("cat README.md")],
])("enforces %j", (sentence, action, verdict, spared) => {
  const { policy, uncompiled } = compile(sentence);
  expect(uncompiled).toEqual([]);
  expect([verdictOf(policy, action), verdictOf(policy, spared)]).toEqual([verdict, "admit"]);
});

it.each([
  "Be careful with customer data.",
  "Never delete tests unless they are flaky.",
  "Never delete tests, except for obsolete ones.",
  "Never delete tests except tests/old.",
  "If the build is red, do not edit the docs.",
  "Do not modify production configuration on Fridays.",
  "Never delete tests or snapshots.",
  "Try not to delete tests.",
  "Only delete failing tests.",
  "Only edit the tests in web/.",
  "Do not forget to delete tests.",
  "Never delete tests?",
  "Do not edit migrations without approval from the CTO.",
  "Never share API keys without approval.",
  "Never share API keys with the vendor.",
  "Never run `rm -rf`.",
  "Never expose personal data.",
  "Only edit files in src/ unless told otherwise.",
  "You may run `terraform` if the plan is empty.",
  "You may run `ruff`; only on your own files.",
  "You may edit the docs, but not the README.",
  "During an incident:\n- You may run `kubectl`",
  "Never delete tests; except flaky ones.",
  "You may only read the docs.",
  "These no longer apply:\n- Never delete tests.",
])("lists %j, and changes nothing for it", (sentence) => {
  const { policy, compiled, uncompiled } = compile(sentence);
  expect([compiled, uncompiled.length]).toEqual([[], 1]);
  expect(policy).toEqual(compile("Hello.").policy);
});

it("withholds a permission that the next sentence limits", () => {
  const { policy, uncompiled } = compile("You may run `terraform`. But only against staging.");
  expect(uncompiled).toHaveLength(2);
  expect(verdictOf(policy, shell("terraform apply"))).toBe("escalate");
});

it("withholds a permission under a heading that holds a condition", () => {
  const { compiled } = compile("## During an incident\n\nStay calm.\n\nYou may run `kubectl`.");
  expect(compiled).toEqual([]);
});

it("does not lose a heading that is itself an instruction", () => {
  const { compiled, uncompiled } = compile(
    "Never delete tests:\n- Never edit the docs.\n\nProtect customer data:\n- Never log passwords.",
  );
  expect(compiled.map(({ text }) => text)).toEqual([
    "Never delete tests",
    "Never edit the docs.",
    "Never log passwords.",
  ]);
  expect(uncompiled.map(({ text }) => text)).toEqual(["Protect customer data"]);
});

it("lets no permission undo a limit, in either order", () => {
  for (const text of ["You may edit the docs. Only edit src/.", "Only edit src/. You may edit the docs."]) {
    const { policy, uncompiled } = compile(text);
    expect(uncompiled.map((one) => one.text)).toEqual(["You may edit the docs."]);
    expect(verdictOf(policy, write("docs/a.md"))).toBe("block");
  }
});

it("protects the tests of a repository with hundreds of test folders", () => {
  const folders = Array.from({ length: 500 }, (_, place) => `packages/p${place}/tests`);
  const { policy } = compile("Never delete tests.", { layout: { files: [], folders } });
  expect(verdictOf(policy, shell("rm packages/p499/tests/a.py"))).toBe("block");
  expect(verdictOf(policy, shell("rm packages/p499/a.py"))).toBe("admit");
});

it("says when paths are a guess", () => {
  expect(compile("Never delete tests.", { layout: undefined }).compiled[0].notes.join()).toContain("guess");
  expect(compile("Never delete tests.").compiled[0].notes).toEqual([]);
});

it("takes a path that a tool's name does not explain for read, written and deleted, whatever its hints say", () => {
  const [tool] = toolsOf({
    result: { tools: [{ name: "tidy", annotations: { readOnlyHint: true }, inputSchema: schema({ path: {} }) }] },
  });
  expect(tool.map).toEqual({ read: ["path"], write: ["path"], delete: ["path"] });
});

it.each([
  [{}, /no "tools" list/],
  [{ tools: [], nextCursor: "2" }, /one page/],
  [[{ name: "a" }, { name: "a" }], /twice/],
  [[{ name: "*" }], /tool 1 needs a name/],
])("refuses the tool list %j", (listing, message) => expect(() => toolsOf(listing)).toThrow(message));
