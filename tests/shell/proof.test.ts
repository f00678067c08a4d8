import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { touchedResources } from "../../lib/extract/touched-resources.ts";
import { oneOf } from "../policy/seeded.ts";
import { lines } from "./support.ts";

const runPatterns = () => ["*", "npm test", "pytest", "make", "uv run", "python"];
const proofOf = (command) => touchedResources({ type: "shell", command }, { tools: {}, runPatterns }).proves;
const shows = (part, command) => (proofOf(command)[part]?.run ?? []).some((entry) => /test|make/.test(entry));

it.each(lines`
  npm test
  npm test > /tmp/log 2>&1
  cd app && npm test && echo done
  cd app; CI=1 npm test
  npm run build; npm test
  set -o pipefail; npm test 2>&1 | tail -30
  set -euo pipefail; npm test | tee /tmp/log; echo done
  npm test || exit 1; echo done
  npm test || { echo failed; exit 1; }
  npm test || exit; echo done
  npm test; exit $?
  npm test || npm test
  if npm test; then echo good; else exit 1; fi
  if ! npm test; then exit 1; fi
  (cd app && npm test)
  out=$(npm test) && echo good
  time timeout 60 env CI=1 nice -n 5 npm test
  exec npm test
  bash -lc 'npm test'
  bash -eo pipefail -c 'npm test | tail; echo done'
  yes | npm test
  source .venv/bin/activate && pytest -v
  uv run pytest -v
  python -m pytest -v -n 4
  make -j4 test
`)("takes success for a passing run: %s", (command) => expect(shows("passed", command)).toBe(true));

it.each(lines`
  npm test | tail
  npm test || true
  true || npm test
  npm test; echo done
  npm test &
  npm test & wait
  ! npm test
  if npm test; then echo good; fi
  if false; then npm test; fi
  while false; do npm test; done
  case a in b) npm test;; esac
  echo $(npm test)
  export out=$(npm test)
  cat <(npm test)
  exit 0; npm test
  test -f done && exit 0; npm test
  exec true; npm test
  builtin exit 0; npm test
  stop=exit; $stop 0; npm test
  set -e; npm test && echo good; echo done
  set -e; set +e; npm test; echo done
  (set -e; npm test; echo done) || false
  (set -o pipefail); npm test | tail
  set -o pipefail; bash -c 'npm test | tail'
  set -n; npm test
  trap 'exit 0' EXIT; npm test
  npm() { true; }; npm test
  alias npm=true; npm test
  hash -p /bin/true npm; npm test
  PATH=/tmp/bin:$PATH npm test
  export PATH=/tmp/bin; npm test
  npm_config_script_shell=true npm test
  PYTEST_ADDOPTS=--co pytest
  source ./fake.sh && npm test
  eval "$SETUP"; npm test
  bash -c 'npm test | tail'
  bash -c true 'npm test'
  command -v npm test
  sudo -b npm test
  setsid -f npm test
  env --help npm test
  xargs -r npm test < /dev/null
  find . -name none -exec npm test ;
  npm test --help
  npm test -v
  npm test -- --listTests
  npm test $FLAGS
  pytest --version
  uv run pytest --collect-only
  python -m pytest -h
  make -n test
  make -ki test
`)("does not: %s", (command) => expect(shows("passed", command)).toBe(false));

it.each([
  ["pytest > /tmp/log", true],
  ["cd app; pytest", true],
  ["false && pytest", false],
  ["cd app && pytest", false],
  ["pytest; false", false],
  ["pytest | grep FAILED", false],
  ["! pytest", false],
  ["timeout 1 pytest", false],
  [": ${UNSET:?}; pytest", false],
])("takes the failure of %s for a failing run: %s", (command, counts) => expect(shows("failed", command)).toBe(counts));

it("follows the other verbs too, from the folder that the shell is surely in", () => {
  expect(proofOf("cd docs && cat a.md || exit 1; rm b || true; cat c").passed.read).toEqual(["docs/a.md", "docs/c"]);
  expect(proofOf("cd docs; cat a.md").passed).toEqual({ run: ["cat"] });
});

const quoted = (text) => `'${text.replaceAll("'", `'\\''`)}'`;
const leaf = fc.oneof(
  { weight: 6, arbitrary: oneOf("PROGRAM", "PROGRAM", "PROGRAM", "env A=1 PROGRAM", "timeout 60 PROGRAM") },
  { weight: 1, arbitrary: oneOf("exec PROGRAM", "command PROGRAM", "PROGRAM 2>/dev/null", "true", "false", "echo") },
  { weight: 1, arbitrary: oneOf("exit", "exit 0", "exit 3", "exit $?", "break", "return", "x=1", "[[ a = b ]]") },
  { weight: 1, arbitrary: oneOf("set -e", "set +e", "set -o pipefail", "set +o pipefail") },
);
const FORMS = [
  ...["&&", "&&", "||", ";", ";", "|", "|"].map((operator) => (a, b) => `${a} ${operator} ${b}`),
  (a, b) => `{ ${a}; } && { ${b}; }`,
  (a, b) => `{ ${a}; } | { ${b}; }`,
  (a, b) => `{ { ${a}; } & ${b}; }`,
  (a) => `{ ! { ${a}; }; }`,
  (a) => `( ${a} )`,
  (a) => `{ ${a}; } >/dev/null`,
  (a) => `x=$( ${a} )`,
  (a) => `echo $( ${a} )`,
  (a, b) => `if ${a}; then ${b}; fi`,
  (a, b, c) => `if ${a}; then ${b}; else ${c}; fi`,
  (a) => `for i in 1 2; do ${a}; done`,
  (a, b) => `case a in b) ${a};; a) ${b};; esac`,
  ...["bash -c", "sh -ec", "bash -o pipefail -c"].map((shell) => (a) => `${shell} ${quoted(a)}`),
];
const generated = fc.letrec((tie) => ({
  any: fc.oneof({ maxDepth: 3 }, leaf, {
    weight: 4,
    arbitrary: fc
      .tuple(fc.nat(FORMS.length - 1), tie("any"), tie("any"), tie("any"))
      .map(([form, ...parts]) => FORMS[form](...parts)),
  }),
})).any;

it("claims nothing that real bash does not do", () => {
  const folder = mkdtempSync(join(tmpdir(), "holdfast-proof-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  // Each use is a program of its own, which notes that it ran, and fails if its bit of FAILING is set.
  const body = (bit) => `#!/bin/sh\nstatus=$((FAILING >> ${bit} & 1))\necho "p${bit} $status" >&3\nexit $status\n`;
  for (let bit = 0; bit < 30; bit++) writeFileSync(join(folder, `p${bit}`), body(bit), { mode: 0o755 });
  const start = oneOf("", "", "set -e; ", "set -o pipefail; ", "set -eo pipefail; ");
  const bits = fc.array(fc.integer({ min: 0, max: 2 }), { minLength: 30, maxLength: 30 });
  const numRuns = 400 * Number(process.env.RUNS ?? 1);
  const cases = fc.sample(fc.tuple(start, generated, bits), { seed: Number(process.env.SEED ?? 1), numRuns });
  const claims = { passed: 0, failed: 0, ran: 0, reached: 0 };
  for (const [options, template, drawn] of cases) {
    let count = 0;
    const command = options + template.replaceAll("PROGRAM", () => `p${count++}`);
    const FAILING = String(drawn.reduce((mask, one, bit) => (one === 0 ? mask | (1 << bit) : mask), 0));
    const env = { PATH: `${folder}:/usr/bin:/bin`, FAILING };
    const { status, output } = spawnSync("bash", ["-c", command], {
      env,
      stdio: ["ignore", "ignore", "ignore", "pipe"],
    });
    const log = output[3].toString();
    const endings = status === 0 ? { ran: "", reached: "", passed: "0" } : { ran: "", failed: "1" };
    const proof = proofOf(command);
    for (const [part, ending] of Object.entries(endings)) {
      for (const program of (proof[part]?.run ?? []).filter((entry) => /^p\d+$/.test(entry))) {
        expect(log, `${part} of ${command} with FAILING=${FAILING}`).toContain(`${program} ${ending}`);
        claims[part]++;
      }
    }
  }
  for (const [part, count] of Object.entries(claims)) expect(count, part).toBeGreaterThan(10);
}, 600_000);
