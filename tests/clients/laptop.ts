import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { createServer as createHttpServer } from "node:http";
import { connect, createServer } from "node:net";
import { dirname, join, resolve } from "node:path";
import { pipeline } from "node:stream";
import { text } from "node:stream/consumers";
import { cliCommand, runCliAsync } from "../support/cli.ts";

const ROOT = resolve(import.meta.dirname, "../..");
/** Where an administrator's settings for the clients would be. */
const MACHINE_SETTINGS = ["/etc/claude-code", "/etc/codex"];
const RUN_MILLISECONDS = 170_000;

/**
 * A developer's laptop, with an empty HOME. It lies outside /tmp, which the starter treats as scratch space. The model
 * runs in the test's process, so a script can vote or look at files between two calls. The client runs in namespaces
 * of its own, where nothing answers but the ports that are exposed.
 */
export function startLaptop() {
  const folder = realpathSync(mkdtempSync("/var/tmp/holdfast-client-"));
  const [home, ports, tmp] = ["home", "ports", "tmp"].map((name) => join(folder, name));
  for (const made of [home, ports, tmp]) mkdirSync(made);
  const env = { HOME: home, PATH: `${dirname(process.execPath)}:/usr/bin:/bin`, SHELL: "/bin/bash", LANG: "C.UTF-8" };
  const servers = [];

  const holdfast = (args, cwd = home) =>
    runCliAsync(args, { cwd, env: { ...env, XDG_CONFIG_HOME: "", CODEX_HOME: "" } });

  /** Lets the client reach a server of the test's at the same address. */
  async function expose(url) {
    const { port } = new URL(url);
    const relay = (socket) => pipeline(socket, connect(Number(port), "127.0.0.1"), socket, () => {});
    servers.push(createServer({ allowHalfOpen: true }, relay).listen(join(ports, port)));
    await once(servers.at(-1), "listening");
    return url;
  }

  return {
    home,
    env,
    expose,
    holdfast,

    /** A repository in HOME with these files in one commit. */
    project(name, files) {
      const root = join(home, name);
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(root, path)), { recursive: true });
        writeFileSync(join(root, path), content);
      }
      const git = (...args) => execFileSync("git", args, { cwd: root, env, encoding: "utf8" });
      git("init", "-q", "-b", "main");
      git("config", "user.name", "Dev");
      git("config", "user.email", "dev@example.com");
      git("add", "-A");
      git("commit", "-qm", "Start");
      const has = (path) => existsSync(join(root, path));
      return { root, git, has, read: (path) => readFileSync(join(root, path), "utf8") };
    },

    /** Serves a model. `answer(path, body)` gives an object, or a list of server-sent events that each have a `type`. */
    async model(answer) {
      const server = createHttpServer(async (request, response) => {
        const body = await text(request);
        const reply = await answer(request.url.split("?")[0], body ? JSON.parse(body) : {});
        if (!Array.isArray(reply)) {
          return response.writeHead(200, { "content-type": "application/json" }).end(JSON.stringify(reply ?? {}));
        }
        response.writeHead(200, { "content-type": "text/event-stream" });
        response.end(reply.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
      });
      servers.push(server);
      await once(server.listen(0, "127.0.0.1"), "listening");
      return expose(`http://127.0.0.1:${server.address().port}`);
    },

    /** Runs a client to its end, with a bare environment, no input and a /tmp of its own. Nothing outlives it. */
    async run(command, { cwd, env: variables = {} }) {
      cliCommand();
      const child = spawn(
        "unshare",
        [
          // The /proc that bubblewrap mounts is partly covered, and no sandbox could start under it.
          ...(process.getuid() === 0 ? [] : ["--map-current-user"]),
          ...["--pid", "--fork", "--mount-proc", "--kill-child", "bwrap"],
          ...["--dev-bind", "/", "/", "--bind", tmp, "/tmp", "--bind", ROOT, ROOT],
          ...MACHINE_SETTINGS.filter((path) => existsSync(path)).flatMap((path) => ["--tmpfs", path]),
          ...["--unshare-net", "--die-with-parent", "--chdir", cwd],
          ...[process.execPath, join(import.meta.dirname, "inside.mjs"), ports, ...command],
        ],
        {
          env: { ...env, ...variables },
          stdio: ["ignore", "pipe", "pipe"],
          timeout: RUN_MILLISECONDS,
          killSignal: "SIGKILL",
        },
      );
      const [stdout, stderr, [status]] = await Promise.all([
        text(child.stdout),
        text(child.stderr),
        once(child, "close"),
      ]);
      return { status, stdout, stderr };
    },

    close() {
      for (const server of servers) server.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
