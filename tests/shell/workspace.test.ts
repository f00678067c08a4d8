import { expect, it } from "vitest";
import { touchedResources } from "../../lib/extract/touched-resources.ts";

const context = { tools: { remove: { delete: ["path"] }, exec: { run: ["line"] } }, runPatterns: () => ["*"] };
const shell = (command, rest = {}) =>
  touchedResources({ type: "shell", command, workspace: "/srv/app", ...rest }, context);

it.each([
  ["rm /srv/app/tests/a", ["tests/a"]],
  ["rm /srv//x/../app/./a", ["a"]],
  ["rm ../app/tests/a", ["tests/a"]],
  ["cd /srv/app && rm a", ["a"]],
  ["cd /srv && rm app/a", ["a"]],
  ["cd .. && cd app/tests && rm a", ["tests/a"]],
  ["git -C /srv/app/src clean -f", ["src/**"]],
  ["bash -c 'rm -r /srv/app'", ["**"]],
  ["find /srv/app/src -name '*.pyc' -delete", ["src/**/*.pyc"]],
  ["rm /srv/app/~x", ["./~x"]],
  ["rm /srv/application/a", ["/srv/application/a"]],
  ["rm /srv/app/../other", ["/srv/other"]],
  ["rm ../other", ["../other"]],
  ["rm ~/app/a", ["~/app/a"]],
  ["rm -r /srv", ["**", "/srv/**"]],
  ["rm /srv/a*/tests/a", ["**", "/srv/a*/tests/a"]],
  ["rm -r ..", ["**", "../**"]],
])("judges %s against the workspace", (command, deleted) => expect(shell(command).delete).toEqual(deleted));

it("places an absolute cwd, and a program's path", () => {
  expect(shell("/srv/app/bin/tool > out", { cwd: "/srv/app/src" })).toMatchObject({
    run: ["./bin/tool"],
    write: ["src/out"],
  });
});

it("takes a wildcard in the workspace's name literally", () => {
  expect(shell("rm '/srv/a*/x' /srv/ab/y", { workspace: "/srv/a*/" }).delete).toEqual(["/srv/ab/y", "x"]);
});

it.each([undefined, "/"])("keeps absolute paths outside when the workspace is %s", (workspace) => {
  expect(shell("rm /srv/app/a", { workspace }).delete).toEqual(["/srv/app/a"]);
});

it("places a tool's mapped paths and commands", () => {
  const tool = (name, args) => touchedResources({ type: "tool", name, args, workspace: "/srv/app" }, context).delete;
  expect(tool("remove", { path: "/srv/app/tests" })).toEqual(["tests/**"]);
  expect(tool("remove", { path: "/srv/app" })).toEqual(["**"]);
  expect(tool("remove", { path: "/srv" })).toEqual(["**", "/srv/**"]);
  expect(tool("exec", { line: "rm /srv/app/a" })).toEqual(["a"]);
});
