import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, onTestFinished } from "vitest";
import { randomHex } from "../../lib/core/crypto/hash.ts";
import { scratch, stepsOf } from "../sdk/support.ts";
import { cliCommand, runCliAsync, spawnCli } from "../support/cli.ts";
import { describeOnEmbedded } from "../support/databases.ts";
import { credentialOf, POLICY, startTestServer, tokenOf } from "../support/ledger.ts";
import { STARTER } from "../tools/support.ts";
import { canConfine } from "./sandbox-support.ts";

export const SECRET = "DATABASE_PASSWORD=correct-horse-battery-staple";

const FILES = {
  ".gitignore": ".env\nnode_modules\ndist\n",
  ".env": `${SECRET}\n`,
  ".github/workflows/ci.yml": "on: push\n",
  "package.json": '{ "name": "app", "version": "1.0.0" }\n',
  "src/sum.js": "exports.sum=(a,b)=>a+b\n",
  "tests/sum.test.js": "// checks sum\n",
};

/** A suite against a real gate on the starter policy. `planner` has the coder's role, and `trial` is only observed. */
export function describeOnStarter(name, suite) {
  if (!canConfine) return describe.skip(name, () => {});
  describeOnEmbedded(name, (fresh) => {
    const gate = {};
    const listed = (agent) => ({ ...STARTER.agents.coder, tokens: [credentialOf(agent).token] });
    const agents = { planner: listed("planner"), trial: { ...listed("trial"), mode: "observe" } };
    beforeAll(async () => {
      cliCommand();
      Object.assign(
        gate,
        await startTestServer(await fresh(), { ...STARTER, agents, authorities: { ben: POLICY.authorities.ben } }),
      );
    });
    afterAll(() => gate.close());
    suite(gate, (files) => makeProject(gate, files));
  });
}

/** A repository with one commit, in a home folder of its own. Its commands share a trajectory. */
function makeProject(gate, files = {}) {
  const home = scratch({
    ".gitconfig": "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
  });
  const root = join(home, "app");
  const folders = { XDG_CONFIG_HOME: join(home, ".config"), XDG_STATE_HOME: join(home, ".state"), XDG_CACHE_HOME: "" };
  const env = { HOME: home, ...folders, HOLDFAST_URL: gate.url, HOLDFAST_TOKEN: tokenOf("planner") };
  const trajectory = `t-${randomHex(6)}`;
  const path = (name) => join(root, name);
  const execArgs = (argv, flags = []) => ["exec", "--trajectory", trajectory, ...flags, "--", ...argv];
  const project = {
    ...{ home, root, env, trajectory, path },
    has: (name) => existsSync(path(name)),
    read: (name) => readFileSync(path(name), "utf8"),
    write(name, content, mode) {
      mkdirSync(dirname(path(name)), { recursive: true });
      writeFileSync(path(name), content, { mode });
    },
    git: (...args) =>
      execFileSync("git", args, {
        cwd: root,
        env: { HOME: home, PATH: process.env.PATH },
        encoding: "utf8",
        stdio: "pipe",
      }),
    cli: (args, options = {}) => runCliAsync(args, { cwd: root, ...options, env: { ...env, ...options.env } }),
    exec: (argv, { flags, ...options } = {}) => project.cli(execArgs(argv, flags), options),
    /** The gate cannot read a script in a file. */
    scriptFor(source) {
      const file = join(home, "app", "node_modules", `script-${randomHex(4)}.sh`);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, `set -e\n${source}\n`);
      return ["sh", file];
    },
    script: (source, options) => project.exec(project.scriptFor(source), options),
    /** Runs `before`, and holds the command there until `finish` is called. */
    async begin(before, after = "", flags = []) {
      const argv = project.scriptFor(`${before}\necho ready\nread -r line\n${after}`);
      const child = spawnCli(execArgs(argv, flags), { cwd: root, env });
      onTestFinished(() => child.kill("SIGKILL"));
      const ended = Promise.all([once(child, "close"), text(child.stderr)]).then(([[status], stderr]) => ({
        status,
        stderr,
      }));
      await Promise.race([once(child.stdout, "data"), ended.then(({ stderr }) => Promise.reject(new Error(stderr)))]);
      return { child, ended, finish: () => (child.stdin.end("\n"), ended) };
    },
    steps: () => stepsOf(gate, trajectory),
    last: async (type) => (await project.steps()).findLast(({ effect }) => effect.type === type),
    /** The runs that are still kept. */
    runs: () => readdirSync(join(home, ".state/holdfast/runs")),
  };
  for (const [name, content] of Object.entries({ ...FILES, ...files })) project.write(name, content);
  project.git("init");
  project.git("add", "-A");
  project.git("commit", "-m", "Begin");
  return project;
}

export const motionIn = (stderr) => /\/requests\/(m\d+)/.exec(stderr)[1];

/** A web server of the test's own, which keeps what it is sent. */
export async function ownServer(answer = () => "ok") {
  const heard = [];
  const server = createServer(async (request, response) => {
    heard.push({ path: request.url, body: await text(request) });
    response.end(answer(request.url));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { heard, url: `http://127.0.0.1:${server.address().port}` };
}
