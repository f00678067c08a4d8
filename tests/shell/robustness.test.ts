import { readFileSync } from "node:fs";
import { describe, expect, it } from "vitest";
import { UNCERTAIN_REASONS } from "../../lib/extract/shell/effect.ts";
import { normalisePath, overlaps } from "../../lib/core/policy/glob/glob.ts";
import { describeWithShared, sharedPath } from "../support/shared-data.ts";
import { effectOf } from "./support.ts";

const SEED = Number(process.env.SEED ?? 1);

function picker(seed) {
  let state = seed;
  return (choices) =>
    choices[Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * choices.length)];
}

function faultsOf(effect) {
  const paths = [...effect.read, ...effect.write, ...effect.delete];
  return [
    ...Object.values(effect).filter((list) => list.join("\n") !== [...new Set(list)].sort().join("\n")),
    ...effect.uncertain.filter((reason) => !Object.hasOwn(UNCERTAIN_REASONS, reason)),
    ...effect.contents.filter((entry) => !effect.read.includes(entry)),
    ...paths.filter((entry) => entry !== normalisePath(entry) || entry.includes("\0")),
  ];
}

describeWithShared("data/shell", "ordinary one-liners", () => {
  it("are well formed, and mostly certain when they have no expansions", () => {
    const commands = readFileSync(sharedPath("data/shell/commands.jsonl"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
    expect(commands.filter((command) => faultsOf(effectOf(command)).length > 0)).toEqual([]);
    const plain = commands.filter((command) => !/[$`]/.test(command));
    expect(plain.filter((command) => effectOf(command).uncertain.length === 0).length / plain.length).toBeGreaterThan(
      0.8,
    );
  });
});

describe(`seeded commands (SEED=${SEED})`, () => {
  it("gives a well-formed effect for any jumble of shell syntax", () => {
    const pick = picker(SEED);
    const tokens =
      "rm cp mv ln cd git find xargs tar curl sed awk sh -c -r -exec -C -I {} {a,b} ; && | ( ) $( ${ } ` ' \" \\ <<E E < > * ? [ ] .. / ~ $PWD $x x=1 for in do done a é \ud800 \n".split(
        " ",
      );
    for (let count = 0; count < 2000; count += 1) {
      const command = Array.from({ length: pick([2, 4, 8, 16]) }, () => pick(tokens) + pick([" ", " ", ""])).join("");
      expect(faultsOf(effectOf(command)), command).toEqual([]);
    }
  });

  it("never loses a deletion, however it is wrapped", () => {
    const pick = picker(SEED);
    const quoted = (command) => `'${command.replaceAll("'", "'\\''")}'`;
    const wrappers = [
      (inner) => `( ${inner} )`,
      (inner) => `{ ${inner}; } 2>/dev/null`,
      (inner) => `ls | { ${inner}; }`,
      (inner) => `echo "$( ${inner} )"`,
      (inner) => `cat <( ${inner} )`,
      (inner) => `(cd src); ${inner}`,
      (inner) => `cd missing || { ${inner}; }`,
      (inner) => `cd src && cd .. && { ${inner}; }`,
      (inner) => `if false; then :; else ${inner}; fi`,
      (inner) => `for n in 1 2; do ${inner}; done`,
      (inner) => `until false; do ${inner}; break; done`,
      (inner) => `case a in b) ;; *) ${inner};; esac`,
      (inner) => `sudo timeout 9 bash -c ${quoted(inner)}`,
      (inner) => `find src -exec sh -c ${quoted(inner)} \\;`,
    ];
    let certain = 0;
    for (let count = 0; count < 500; count += 1) {
      const path = [..."tests"]
        .map((letter) => pick([letter, letter, `\\${letter}`, `"${letter}"`, `'${letter}'`, "?", `[${letter}]`]))
        .join("");
      let command = pick([
        `rm -r ${path}`,
        `(cd ${path} && rm a.py)`,
        `find ${path} -delete`,
        `git rm -r ${path}`,
        `mv ${path} x`,
      ]);
      for (let depth = pick([0, 1, 2, 3, 4]); depth > 0; depth -= 1) command = pick(wrappers)(command);
      const effect = effectOf(command);
      if (effect.uncertain.length > 0) continue;
      certain += 1;
      expect(
        effect.delete.some((entry) => overlaps("delete", entry, "tests/a.py")),
        command,
      ).toBe(true);
    }
    expect(certain).toBeGreaterThan(450);
  });
});

describe("bounds", () => {
  it.each([
    ["length", `echo ${"a".repeat(2 ** 20)}`],
    ["nesting", `${"( ".repeat(200)}ls${" )".repeat(200)}`],
    ["wrappers", `${"sudo ".repeat(200)}ls`],
    ["braces", `touch ${"{a,b}".repeat(40)}`],
    ["a range", "touch {1..999999999}"],
    ["entries", `touch ${Array.from({ length: 1001 }, (_, index) => `f${index}`).join(" ")}`],
    ["a path", `touch ${"a".repeat(5000)}`],
    ["directories", Array.from({ length: 20 }, (_, index) => `cd d${index}`).join("; ")],
    ["a doubling variable", `a=xx; ${"a=$a$a; ".repeat(60)}`],
    ["nested loops", `${"for a in {1..99}; do ".repeat(6)}ls${"; done".repeat(6)}`],
    ["an endless climb", "while true; do cd ..; done"],
  ])("is uncertain past the bound on %s, and keeps what came before", (_, command) => {
    const effect = effectOf(`rm x; ${command}`);
    expect(effect.uncertain).toContain("too_large");
    expect(effect.delete).toEqual(command.length > 2 ** 20 ? [] : ["x"]);
  });

  it.each(["$(", "<(", "<<a "])("refuses a flood of %s before parsing it", (opener) => {
    expect(effectOf(`rm x; echo ${opener.repeat(100_000)}`)).toMatchObject({ delete: [], uncertain: ["too_large"] });
  });

  it("is certain about a large heredoc", () => {
    expect(effectOf(`cat > a <<'EOF'\n${"some text\n".repeat(90_000)}EOF`)).toMatchObject({
      write: ["a"],
      uncertain: [],
    });
  });
});
