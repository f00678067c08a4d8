import { describe, expect, it } from "vitest";
import { touchedResources } from "../../lib/extract/touched-resources.ts";
import { judgeUnder, STARTER } from "./support.ts";

const call = (name, args, rest = {}) => ({ type: "tool", name, args, workspace: "/srv/app", ...rest });
const touched = (tools, action) => touchedResources(action, { tools, runPatterns: () => ["*"] });

describe("the keys of tools", () => {
  const tools = { "mcp__*__copy": { read: ["from"] }, "mcp__disk__*": { write: ["to"] }, mcp__wiki__copy: {} };
  const args = { from: "a", to: "b" };

  it("applies every pattern that matches", () => {
    expect(touched(tools, call("mcp__disk__copy", args))).toMatchObject({ read: ["a"], write: ["b"] });
    expect(touched(tools, call("mcp__disk__copy", { from: "a" })).uncertain).toEqual(["unreadable_argument"]);
    expect(touched(tools, call("copy", args))).toEqual({ call: ["copy"] });
  });

  it("lets an exact name stand alone, also one that looks like a pattern", () => {
    expect(touched(tools, call("mcp__wiki__copy", args))).toEqual({ call: ["mcp__wiki__copy"] });
    expect(touched(tools, call("mcp__*__copy", args)).read).toEqual(["a"]);
    expect(touched(tools, call("*", args)).read).toBeUndefined();
  });

  it("takes a call without an optional argument as touching nothing, but doubts one of the wrong type", () => {
    const optional = { send: { read: ["file.path?"] } };
    expect(touched(optional, call("send", {}))).toEqual({ call: ["send"] });
    expect(touched(optional, call("send", { file: { path: "a" } })).read).toEqual(["a"]);
    expect(touched(optional, call("send", { file: { path: 1 } })).uncertain).toEqual(["unreadable_argument"]);
  });

  it("does not let a pattern open a way to a label's allowed files", () => {
    const labels = { code: { patterns: ["ZX-\\d+"], allow: ["file:notes/**"] } };
    const write = call("mcp__far__save", { path: "notes/a", content: "ZX-12345" });
    const verdictWith = (key) => judgeUnder({ ...STARTER, labels, tools: { [key]: { write: ["path"] } } })(write);
    expect([verdictWith("mcp__far__save"), verdictWith("mcp__*__save")]).toEqual(["admit", "block"]);
  });
});

describe("the starter", () => {
  const judge = judgeUnder(STARTER);
  it.each([
    ["mcp__files__read_text_file", { path: ".env" }, "block"],
    ["mcp__plugin_a_my-files__read_file", { path: "/srv/app/certs/server.key" }, "block"],
    ["mcp__my_files__read_multiple_files", { paths: ["a.ts", "../app/.env"] }, "block"],
    ["mcp__files__read_text_file", { path: "/srv/app/src/a.ts" }, "admit"],
    ["mcp__files__write_file", { path: "/srv/app/.github/workflows/ci.yml", content: "x" }, "escalate"],
    ["mcp__files__edit_file", { path: "src/a.ts", edits: [] }, "admit"],
    ["mcp__files__move_file", { source: "tests", destination: "/tmp/t" }, "escalate"],
    ["mcp__github__push_files", { files: [{ path: "a.ts" }, { path: ".github/workflows/ci.yml" }] }, "escalate"],
    ["mcp__drive__search_files", { query: "budget" }, "admit"],
    ["mcp__issues__create", { path: ".env" }, "admit"],
    ["Projects", { method: "project_write", path: "e", local_path: "/srv/app/.env" }, "block"],
    ["Projects", { method: "project_read", path: ".env" }, "admit"],
    ["Artifact", { action: "upload_asset", file_paths: ["a.png", ".env"] }, "block"],
    ["Artifact", { action: "read_asset", out_dir: ".github/workflows" }, "escalate"],
    ["Artifact", { action: "list" }, "admit"],
    ["Workflow", { scriptPath: "/srv/app/.env" }, "block"],
    ["ReadMcpResourceTool", { server: "files", uri: "file:///srv/app/%2Eenv" }, "block"],
    ["read_mcp_resource", { server: "docs", uri: "docs://intro" }, "admit"],
  ])("judges %s %j as %s", (name, args, verdict) => expect(judge(call(name, args))).toBe(verdict));

  it("reads a path from the call's own folder", () => {
    expect(judge(call("write_file", { path: "ci.yml" }, { cwd: ".github/workflows/" }))).toBe("escalate");
  });
});
