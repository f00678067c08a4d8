import { describe, expect, it } from "vitest";
import { covers, escapeGlob, normalisePath, overlaps } from "../../lib/core/policy/glob/glob.ts";
import { audienceAllowed, outside, touching, widerThan } from "../../lib/core/policy/scope.ts";
import type { Verb } from "../../lib/core/records/scope.ts";

describe("normalisePath", () => {
  it.each([
    ["./src/../tests//a.py", undefined, "tests/a.py"],
    ["", undefined, "."],
    ["a/..", undefined, "."],
    ["a/../../b/", undefined, "../b"],
    ["../../a/..", undefined, "../.."],
    ["/../etc/./x", undefined, "/etc/x"],
    ["/", "a", "/"],
    ["~/a/../../b", "src", "~/../b"],
    ["~ada/", undefined, "~ada"],
    ["./~/x", undefined, "./~/x"],
    ["a/../~$draft.docx", undefined, "./~$draft.docx"],
    ["a.py", "tests", "tests/a.py"],
    ["../x", "/srv/app", "/srv/x"],
    ["..", "~", "~/.."],
  ])("reads %j in %j as %j", (path, cwd, expected) => {
    expect(normalisePath(path, cwd)).toBe(expected);
    expect(normalisePath(expected)).toBe(expected);
  });
});

describe("an entry against a pattern", () => {
  it.each<[Verb, string, string, "inside" | "touches" | "apart"]>([
    ["delete", "**", "tests/**", "touches"],
    ["delete", "tmp/**", "tmp/**", "inside"],
    ["delete", "tests", "tests/**", "inside"],
    ["delete", "tests-old/**", "tests/**", "apart"],
    ["delete", "te*/test_auth.py", "tests/**", "touches"],
    ["read", "a/bc", "a/b", "apart"],
    ["read", "a/b/c", "a/b", "apart"],
    ["read", "a/b/c", "a/*", "apart"],
    ["read", ".env", "*", "inside"],
    ["read", ".", "**", "inside"],
    ["read", ".", "*", "apart"],
    ["read", "x", "**/x", "inside"],
    ["read", "ax", "**/x", "apart"],
    ["read", "a/b", "a/**/b", "inside"],
    ["read", "src/a/b.ts", "src/**.ts", "inside"],
    ["read", "src/a", "./src//**", "inside"],
    ["read", "A", "a", "apart"],
    ["read", "/etc/passwd", "**", "apart"],
    ["read", "/etc/passwd", "**/passwd", "apart"],
    ["read", "../x", "*/x", "apart"],
    ["read", "~/.ssh/id", "**", "apart"],
    ["read", "src/../../x", "**", "apart"],
    ["read", "/etc/passwd", "/**", "inside"],
    ["read", "../x", "../**", "inside"],
    ["read", "../../x", "../**", "apart"],
    ["read", "~/a", "~/**", "inside"],
    ["read", "~ada/a", "~/**", "apart"],
    ["read", "~/../a", "~/**", "apart"],
    ["read", "./~/a", "~/**", "apart"],
    ["read", "./~/a", "**", "inside"],
    ["read", "a", "[a]", "apart"],
    ["read", "app/[id]/{a,b}", "app/[id]/{a,b}", "inside"],
    ["read", "a\\*", "ab", "apart"],
    ["read", "a*", "a\\*", "touches"],
    ["read", "😀", "?", "inside"],
    ["read", "a\nb", "*", "inside"],
    ["run", "git status", "git", "inside"],
    ["run", "git", "git status", "apart"],
    ["run", "git stash", "git status", "apart"],
    ["run", "gitk", "git", "apart"],
    ["run", "git *", "git push", "touches"],
    ["run", "./bin/tool sub", "*", "inside"],
    ["run", "npm run lint", "*lint", "apart"],
    ["run", "npm test", " npm  test", "inside"],
    ["run", "rm", "", "apart"],
    ["fetch", "Docs.Python.org.", "docs.python.ORG", "inside"],
    ["fetch", "a.b.example.com", "*.example.com", "inside"],
    ["fetch", "example.com", "*.example.com", "apart"],
    ["fetch", "docs.python.org.example.com", "docs.python.org", "apart"],
    ["call", "mail/send.now", "mail*", "inside"],
    ["call", "Mail", "mail", "apart"],
    ["tell", "agent:*", "agent:bob", "touches"],
    ["tell", "user", "agent:*", "apart"],
  ])("%s %j and %j: %s", (verb, entry, pattern, relation) => {
    expect(overlaps(verb, entry, pattern)).toBe(relation !== "apart");
    expect(covers(verb, [pattern], entry)).toBe(relation === "inside");
  });

  it("covers by the union of patterns", () => {
    expect(covers("read", ["a", "a/*", "a/*/*/**"], "a/**")).toBe(true);
    expect(covers("read", ["a/*", "a/*/*/**"], "a/**")).toBe(false);
    expect(covers("read", [], "a")).toBe(false);
  });

  it("escapes a text into the pattern for itself", () => {
    expect(escapeGlob("a*b?\\[c]")).toBe("a\\*b\\?\\\\[c]");
  });

  it("fails closed past its budget", () => {
    const tail = "?".repeat(24);
    expect(covers("call", ["*a??", "b"], "*a*a??")).toBe(true);
    expect(covers("read", [`**a${tail}**`], `${"**a".repeat(400)}${tail}b`)).toBe(false);
    expect(overlaps("call", `${"*a".repeat(5)}/*`, "?????")).toBe(false);
    expect(overlaps("call", "a".repeat(20_000), `${"*a".repeat(500)}b*`)).toBe(true);
  });
});

describe("scopes", () => {
  const effect = { read: ["src/a", "/etc/x"], run: ["git status"], delete: ["**"] };

  it("lists what is outside, and a missing verb allows nothing", () => {
    expect(outside(effect, { read: ["**"], run: ["git"] })).toEqual([
      { verb: "read", entry: "/etc/x" },
      { verb: "delete", entry: "**" },
    ]);
  });

  it("lists what touches, verb by verb", () => {
    expect(touching(effect, { delete: ["tests/**"], write: ["**"] })).toEqual([{ verb: "delete", entry: "**" }]);
  });

  it("finds a delegation's wider patterns", () => {
    expect(
      widerThan({ run: ["git", "npm test x"], call: ["mail.*"] }, { run: ["git status", "npm test"], call: ["*"] }),
    ).toEqual([{ verb: "run", entry: "git" }]);
  });

  it("reads each audience in its own way", () => {
    const allow = ["user", "agent:*", "host:*.Example.com", "file:src/**", "tool:mail.*"];
    for (const yes of ["user", "agent:x", "host:a.example.COM", "file:src", "file:./src/*.ts", "tool:mail.send"]) {
      expect(audienceAllowed(allow, yes), yes).toBe(true);
    }
    for (const no of ["log", "host:example.com", "file:src/../x", "file:**", "tool:user", "host:user"]) {
      expect(audienceAllowed(allow, no), no).toBe(false);
    }
    expect(audienceAllowed(["*"], "host:a")).toBe(false);
  });
});
