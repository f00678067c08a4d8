import { describe, expect, it } from "vitest";
import { touchedResources } from "../../lib/extract/touched-resources.ts";
import { effectOf, lines } from "./support.ts";

const touched = (command, patterns, confined = undefined) =>
  touchedResources({ type: "shell", command, confined }, { tools: {}, runPatterns: () => patterns });

describe("the names of uncertain commands", () => {
  it.each([
    ["mise test -v src/a.go 2>&1 | tail -5", ["mise test"]],
    ["python -c 'print(1)'; python tools/a.py", ["python"]],
    [".venv/bin/python3.12 script", ["./.venv/bin/python3.12"]],
    ["python -m pytest -q tests", ["python -m pytest"]],
    ["cd app && timeout 9 ./gradlew build --info", ["./app/gradlew build"]],
    ["npx -y foo a.txt && bash -c 'lint src/a.c'", ["lint", "npx foo"]],
    ["PATH=bin ls", ["export PATH"]],
    ["git -C d push origin topic", ["git push"]],
    ["ls", []],
  ])("of %s", (command, names) => {
    expect(effectOf(command).unread).toEqual(names);
  });

  it.each(lines`
    $TOOL test
    sudo "$TOOL"
    npm $WHAT
    git "$WHAT"
    bash -c "$SCRIPT"
    bash -c 'echo $((x))'
    rm -r "$FOLDER"
    echo a > "$FILE"
    find . | xargs rm
    echo "a
  `)("are left out if a doubt has none: %s", (command) => {
    expect(effectOf(`mise test; ${command}`).unread).toEqual([]);
  });

  it("include what a pattern vouches for, when the agent asks to leave confinement", () => {
    expect(touched("npm run dev | mise test; ls", ["*", "npm run"], false)).toMatchObject({
      uncertain: ["outside_confinement", "unknown_program"],
      unread: ["mise test", "npm run dev"],
    });
    expect(touched("ls", ["*"], false).uncertain).toEqual([]);
  });

  it("include git's, when its adapter has found a hook and cannot confine it", () => {
    expect(touched("git commit -m x; git push", ["*", "git push"], false)).toMatchObject({
      uncertain: ["outside_confinement"],
      unread: ["git commit", "git push"],
    });
  });
});

describe("code that is not read", () => {
  it.each([
    ["npm test", "npm test"],
    ["npm --prefix web test", "npm --prefix"],
    ["yarn --version", "*"],
    ["make", "make"],
    ["node a.js", "node"],
    ["source env.sh", "source"],
    ["find . -exec ./fix {} +", "./fix"],
    ["git lfs pull", "git lfs"],
  ])("is opaque in %s, though %s vouches for it", (command, pattern) => {
    const { uncertain, opaque } = touched(command, ["*", pattern]);
    expect([uncertain, opaque.length]).toEqual([[], 1]);
  });
});
