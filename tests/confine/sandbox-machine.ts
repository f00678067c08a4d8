import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { buildSync } from "esbuild";
import { afterAll, beforeAll, describe, onTestFinished } from "vitest";
import { removeTree } from "../../lib/sdk/confine/folders.ts";
import { canConfine } from "./sandbox-support.ts";

const NOBODY = 65_534;
const USERS =
  process.getuid?.() === 0 ? { root: {}, "an ordinary user": { uid: NOBODY, gid: NOBODY } } : { "this user": {} };
const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;

function publicFolder() {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "holdfast-sandbox-")));
  chmodSync(folder, 0o755);
  return folder;
}

/** Runs a suite as root and as an ordinary user, or as this user if it is not root. */
export function describeAsEachUser(name, suite) {
  describe.skipIf(!canConfine)(name, () => {
    let driver;
    beforeAll(() => {
      driver = join(publicFolder(), "driver.cjs");
      buildSync({
        entryPoints: [join(import.meta.dirname, "sandbox-driver.ts")],
        outfile: driver,
        bundle: true,
        platform: "node",
      });
    });
    afterAll(() => removeTree(dirname(driver)));
    describe.each(Object.keys(USERS))("as %s", (who) =>
      suite((files) => makeMachine(driver, USERS[who], files), USERS[who]),
    );
  });
}

/** A home folder with the project `app` in it, and a temporary folder `tmp` beside it. Paths start from the home. */
function makeMachine(driver, user, files = {}) {
  const top = publicFolder();
  onTestFinished(() => removeTree(top));
  const [home, root, tmp] = ["home", "home/app", "tmp"].map((name) => join(top, name));
  const path = (name) => join(home, name);
  const base = { HOME: home, PATH, TMPDIR: tmp };
  const identity = "[user]\nname = Test\nemail = test@example.com\n";
  for (const folder of [root, tmp]) mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries({ ".gitconfig": identity, ...files })) {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  }
  if (user.uid) execFileSync("chown", ["-R", `${user.uid}:${user.gid}`, top]);

  let runs = 0;
  function start(script, { env, prefix = [], hidden = [], ...request } = {}) {
    const report = join(top, `report-${runs++}`);
    const argv = typeof script === "string" ? ["sh", "-c", script] : script;
    const [program, ...args] = [
      ...prefix,
      process.execPath,
      driver,
      JSON.stringify({ argv, root, report, hidden: hidden.map(path), ...request }),
    ];
    const child = spawn(program, args, { ...user, cwd: root, env: { ...base, ...env } });
    onTestFinished(() => child.kill("SIGKILL"));
    let stdout = "";
    child.stdout.on("data", (chunk) => (stdout += chunk));
    const ended = Promise.all([text(child.stderr), once(child, "close")]).then(([stderr]) => {
      return { stdout, stderr, ...(existsSync(report) && JSON.parse(readFileSync(report, "utf8"))) };
    });
    return { child, ended };
  }
  return {
    ...{ top, home, root, tmp, path, start },
    has: (name) => existsSync(path(name)),
    read: (name) => readFileSync(path(name), "utf8"),
    outside: (script) =>
      execFileSync("sh", ["-ec", script], { ...user, cwd: root, env: base, encoding: "utf8", stdio: "pipe" }),
    run(script, { input, ...options } = {}) {
      const { child, ended } = start(script, options);
      child.stdin.end(input);
      return ended;
    },
  };
}

/** A server of the test's own, on a port of `place` or, for a path, on that socket. */
export async function listening(place, answer = () => "ok") {
  const heard = [];
  const server = createServer((request, response) => {
    heard.push(`${request.headers.host} ${request.url}`);
    response.end(answer(request.url));
  });
  await once(
    server.listen(place.startsWith("/") ? { path: place, writableAll: true } : { host: place, port: 0 }),
    "listening",
  );
  onTestFinished(() => server.close().closeAllConnections());
  const { port } = server.address();
  return { server, heard, port, url: `http://${place}:${port}` };
}
