import { describe, expect, it } from "vitest";
import { readPatch } from "../../lib/extract/patch.ts";
import { judgeUnder, KEY, patch, STARTER } from "./support.ts";

describe("readPatch", () => {
  const whole = patch(
    "*** Add File: a b.txt",
    "+one",
    "+*** Delete File: added",
    "*** Update File: src/*.ts",
    "@@ class A",
    " *** Delete File: quoted",
    "-old",
    "",
    "+new",
    "*** End of File",
    "*** Update File: from",
    "*** Move to: to",
    "@@",
    "+moved",
    "*** Delete File: gone",
    "  *** Delete File: indented  ",
  );
  const read = {
    writes: ["a b.txt", "src/*.ts", "to"],
    deletes: ["from", "gone", "indented"],
    moved: ["from"],
    text: "one\n*** Delete File: added\nnew\nmoved",
  };

  it.each([
    ["as it is", whole],
    ["with CRLF and a byte-order mark", `\ufeff${whole.replaceAll("\n", "\r\n")}`],
    ["inside a heredoc's own lines", `<<'EOF'\n${whole}EOF\n`],
  ])("reads a patch %s", (_, source) => expect(readPatch(source)).toEqual(read));

  it("gives both meanings of ~ and of a backslash", () => {
    const { deletes } = readPatch(patch("*** Delete File: ~/a", "*** Delete File: tests\\a"));
    expect(deletes).toEqual(["./~/a", "~/a", "tests\\a", "tests/a"]);
  });

  it.each([
    ["no end", "*** Begin Patch\n*** Delete File: a\n"],
    ["no file", patch()],
    ["a unified diff", "--- a/x\n+++ b/x\n@@ -1 +1 @@\n-a\n+b\n"],
    ["an unknown directive", patch("*** Update File: a", "*** Copy to: b", "+x")],
    ["a second patch", patch("*** Delete File: a") + patch("*** Delete File: b")],
    ["a move of nothing", patch("*** Add File: a", "*** Move to: b")],
    ["a path that ends in what only Codex trims", patch("*** Delete File: a.test.ts\u0085")],
    ["too many files", patch(...Array.from({ length: 1001 }, (_, n) => `*** Delete File: ${n}`))],
  ])("cannot read one with %s", (_, source) => expect(readPatch(source)).toBeUndefined());
});

describe.each([
  ["the tool", (command, cwd) => ({ type: "tool", name: "apply_patch", args: { command }, cwd })],
  [
    "a heredoc",
    (text, cwd) => ({ type: "shell", command: `${cwd ? `cd ${cwd} && ` : ""}apply_patch <<'EOF'\n${text}EOF` }),
  ],
])("apply_patch as %s", (_, actionOf) => {
  const judge = judgeUnder(STARTER);
  it.each([
    ["adding a file", patch("*** Add File: src/new.js", "+$(1)"), "admit"],
    ["deleting a test", patch("*** Add File: a", "+1", "*** Delete File: /srv/app/tests/old.test.js"), "escalate"],
    ["moving a test away", patch("*** Update File: tests/a.js", "*** Move to: a.txt", "@@", "+1"), "escalate"],
    ["moving a file into CI", patch("*** Update File: a", "*** Move to: .github/workflows/a.yml", "+1"), "escalate"],
    ["moving a secret", patch("*** Update File: .env", "*** Move to: notes.txt", "+1"), "block"],
    ["writing a key", patch("*** Update File: a.js", `+const key = "${KEY}";`), "block"],
    ["taking a key out", patch("*** Update File: a.js", `-const key = "${KEY}";`, "+const key = env.KEY;"), "admit"],
    ["what cannot be read", "*** Begin Patch\n*** Remove: tests\n*** End Patch\n", "escalate"],
  ])("judges %s", (_, source, verdict) => expect(judge({ ...actionOf(source), workspace: "/srv/app" })).toBe(verdict));

  it("reads paths from its own folder", () => {
    expect(judge(actionOf(patch("*** Add File: ci.yml", "+1"), ".github/workflows"))).toBe("escalate");
  });

  it("finds a labelled value that spans added lines", () => {
    const labelled = judgeUnder({ ...STARTER, labels: { pair: { patterns: ["left\\nright"], allow: [] } } });
    expect(labelled(actionOf(patch("*** Add File: a", "+left", "+right")))).toBe("block");
  });
});

it.each([
  [`applypatch '${patch("*** Delete File: tests/a.js")}'`, "escalate"],
  [`apply_patch '${patch("*** Delete File: src/a.js")}'`, "admit"],
  [`apply_patch <<EOF\n${patch("*** Delete File: $FILE")}EOF`, "escalate"],
  ["apply_patch < change.patch", "escalate"],
  [`apply_patch <<'EOF'\n${patch("*** Update File: a", "+1")}EOF\necho ${KEY} > a\nEOF`, "block"],
])("judges the command %j", (command, verdict) => {
  expect(judgeUnder(STARTER)({ type: "shell", command })).toBe(verdict);
});
