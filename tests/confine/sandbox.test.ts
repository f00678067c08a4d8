import { once } from "node:events";
import { existsSync, lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { describeAsEachUser, listening } from "./sandbox-machine.ts";
import { withSmallDisk } from "./sandbox-support.ts";

const COMMIT = "git init -q; git add -A; git commit -qm Begin";
const CURL = "curl -sS --max-time 20";
const AT_TERMINAL = ["python3", "-c", "import pty, sys; pty.spawn(sys.argv[1:])"];

describeAsEachUser("the sandbox", (makeMachine, user) => {
  describe("the disk", () => {
    it("keeps a command's changes to the project in the layer, and lets it write nowhere else in HOME", async () => {
      const machine = makeMachine({ "app/old": "1", "app/gone": "1", "other/file": "1" });
      const { stdout, stderr, upper } = await machine.run(
        `id -u; echo 2 >old; rm gone; cat old; echo 2 >../other/file; echo 2 >~/new; find ~/.local/state -name "run-*"`,
      );
      expect(stdout).toBe(`${user.uid ?? process.getuid()}\n2\n`);
      expect(stderr.match(/Read-only file system/g)).toHaveLength(2);
      expect(["app/old", "app/gone", "other/file"].map(machine.read)).toEqual(["1", "1", "1"]);
      expect(readFileSync(join(upper, "old"), "utf8")).toBe("2\n");
      expect(lstatSync(join(upper, "gone")).isCharacterDevice()).toBe(true);
      expect(readdirSync(upper).sort()).toEqual(["gone", "old"]);
    });

    it("keeps what a command adds to /tmp, and lets the next replace it, but not other work there", async () => {
      const machine = makeMachine({ "../theirs/package.json": "{}", "../theirs/a.js": "1" });
      const first = await machine.run(
        `cd ${machine.top}; mkdir -p mine/sub; echo 1 >mine/sub/a; echo 2 >theirs/a.js; echo 3 >$TMPDIR/kept`,
      );
      expect(first.notes).toEqual([expect.stringMatching(/were not kept: .*theirs\/a\.js\.$/)]);
      expect(["../mine/sub/a", "../theirs/a.js"].map(machine.read)).toEqual(["1\n", "1"]);
      const second = await machine.run(`cd ${machine.top}; rm -r mine/sub; mkdir mine/sub; cp $TMPDIR/kept mine/sub/b`);
      expect(second).toMatchObject({ status: 0, notes: [] });
      expect(readdirSync(machine.path("../mine/sub"))).toEqual(["b"]);
    });

    it("leaves what the person changed in /tmp while the command ran", async () => {
      const machine = makeMachine();
      await machine.run(`cd ${machine.top}; mkdir -p own/gone own/anew; echo 1 >own/a; echo 1 >own/b`);
      const script = "rm -r gone anew; mkdir anew; for name in a b new; do echo 2 >$name; done; echo ready; read line";
      const { child, ended } = machine.start(`cd ${machine.top}/own; ${script}`);
      await once(child.stdout, "data");
      const mine = ["a", "anew/mine", "gone/mine", "new"].map((name) => `../own/${name}`);
      machine.outside(`for name in ${mine.join(" ")}; do echo mine >~/$name; done`);
      child.stdin.end("\n");
      expect((await ended).notes).toEqual([expect.stringMatching(/not kept: .*own\/a\b/)]);
      expect([...mine, "../own/b"].map(machine.read)).toEqual([...mine.map(() => "mine\n"), "2\n"]);
    });

    it("keeps the old file where a temporary folder has no room for the new one", async () => {
      const around = 'echo old >/var/tmp/a; "$@"; cat /var/tmp/a; ls -A /var/tmp';
      const prefix = [...withSmallDisk("/var/tmp", user), "sh", "-ec", around, "sh"];
      const result = await makeMachine().run("head -c 3000000 /dev/zero >/var/tmp/a", { prefix });
      expect(result).toMatchObject({ stdout: "old\na\n", notes: [expect.stringContaining("not kept: /var/tmp/a")] });
    });

    it("does not hand on a file that the caller has open", async () => {
      const machine = makeMachine({ log: "" });
      const prefix = ["bash", "-c", 'exec "$@" 9>>~/log 99>>~/log', "bash"];
      const { stdout } = await machine.run(["bash", "-c", "echo a >&9; echo b >&99; echo ran"], { prefix });
      expect([stdout, machine.read("log")]).toEqual(["ran\n", ""]);
    });

    it("names a lasting folder for Maven in one word, although the state folder has a space", async () => {
      const machine = makeMachine();
      const env = { XDG_STATE_HOME: machine.path("my state") };
      const find = "set -- $MAVEN_OPTS; folder=${1#-Dmaven.repo.local=}";
      await machine.run(`${find}; mkdir $folder; echo kept >$folder/a`, { env });
      expect(await machine.run(`${find}; cat $folder/a`, { env })).toMatchObject({ stdout: "kept\n", stderr: "" });
    });

    it("shows the user's caches, and keeps what is added for confined commands alone", async () => {
      const machine = makeMachine({ ".cache/tool/theirs": "theirs\n" });
      await machine.run("echo added >~/.cache/tool/added; mkdir $npm_config_cache; echo fresh >$npm_config_cache/a");
      const { stdout } = await machine.run("cat ~/.cache/tool/theirs ~/.cache/tool/added $npm_config_cache/a");
      expect(stdout).toBe("theirs\nadded\nfresh\n");
      expect([".cache/tool/added", ".npm"].filter(machine.has)).toEqual([]);
    });
  });

  describe("secrets", () => {
    it("reads hidden files as blank, and names those that were opened", async () => {
      const secrets = [
        "app/.env",
        "app/unread.pem",
        "app/secrets/a",
        ".ssh/id_rsa",
        ".config/holdfast/connection.json",
      ];
      const machine = makeMachine(Object.fromEntries(secrets.map((name) => [name, "SECRET"])));
      const script = "ls -l >/dev/null; ln -s .env link; cat link secrets/a ~/.ssh/id_rsa ~/.config/holdfast/*";
      const result = await machine.run(script, { hidden: ["app/.env", "app/unread.pem", "app/secrets"] });
      expect(result).toMatchObject({ status: 0, stdout: "\n".repeat(4) });
      expect(result.opened).toEqual(
        secrets
          .filter((name) => name !== "app/unread.pem")
          .map(machine.path)
          .sort(),
      );
    });

    it("hides by the list of now, not the last command's, and runs the command once", async () => {
      const machine = makeMachine({ "app/a": "a", "app/b": "b" });
      const reading = (hidden) => machine.run("cat a b -", { hidden, input: "!" });
      expect((await reading(["app/a"])).stdout).toBe("\nb!");
      const changed = await reading(["app/b"]);
      expect(changed).toMatchObject({ status: 0, stdout: "a\n!", stderr: "", opened: [machine.path("app/b")] });
      expect(readdirSync(changed.upper)).toEqual([]);
      expect((await reading(["app/b"])).stdout).toBe("a\n!");
    });

    it.runIf(process.getuid?.() === 0 && !user.uid)(
      "starts although another user's private folder holds a secret and a socket",
      async () => {
        const machine = makeMachine({ "theirs/inner/a.key": "SECRET" });
        await listening(machine.path("theirs/agent.sock"));
        machine.outside("chown -R 65534:65534 ~/theirs; chmod 700 ~/theirs");
        const result = await machine.run("cat ~/theirs/inner/a.key; echo ran", { hidden: ["theirs/inner/a.key"] });
        expect(result).toMatchObject({ status: 0, stdout: "ran\n" });
      },
    );

    it("shows only the certificates of a hidden file that tools are told to trust", async () => {
      const certificate = "-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----\n";
      const machine = makeMachine({ "company.pem": `SECRET\n${certificate}`, "app/.env": "SECRET" });
      const env = { CURL_CA_BUNDLE: machine.path("company.pem"), PIP_CERT: machine.path("app/.env") };
      const result = await machine.run("cat ~/company.pem .env", { env, hidden: ["company.pem", "app/.env"] });
      expect(result).toMatchObject({ stdout: `${certificate}\n`, opened: [machine.path("app/.env")] });
    });

    it("takes credentials out of the environment and of settings, and leaves the rest", async () => {
      const machine = makeMachine({ ".npmrc": "fund=false\r\n//mirror.example/:_authToken=SECRET\r\n" });
      const secret = {
        HOLDFAST_TOKEN: "SECRET",
        AWS_SECRET_ACCESS_KEY: "SECRET",
        "service.api-key": "SECRET",
        DATABASE_URL: "postgres://app:SECRET@db/app",
      };
      const env = { ...secret, GIT_AUTHOR_NAME: "Test", MAX_OUTPUT_TOKENS: "4096", LINES_OF_TEXT: "a'b\nc" };
      const { stdout } = await machine.run("cat ~/.npmrc; env; cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline", { env });
      expect(stdout).not.toContain("SECRET");
      for (const kept of ["fund=false\r\n", "postgres://app@db/app", "NAME=Test", "TOKENS=4096", "a'b\nc"])
        expect(stdout).toContain(kept);
    });

    it("passes on variables with odd names, and keeps their values out of the list of processes", async () => {
      const script = "console.log(process.env['a.b'], fs.readFileSync('/proc/1/cmdline').includes(process.env['a.b']))";
      const { stdout } = await makeMachine().run(["node", "-e", script], { env: { "a.b": "it is odd" } });
      expect(stdout).toBe("it is odd false\n");
    });

    it("lets git commit around hidden files, tracked or not, without emptying them", async () => {
      const machine = makeMachine({ "app/.env": "SECRET", "app/a": "1" });
      machine.outside(`${COMMIT}; echo SECRET >new.key`);
      const hidden = ["app/.env", "app/new.key"];
      const idle = await machine.run("true", { hidden });
      expect(idle.opened).toEqual([]);
      expect(existsSync(join(idle.upper, ".git/index"))).toBe(false);
      const script = "git status --short; echo 2 >a; git add -A; git commit -qm Next; git show --format= --name-only";
      const { upper, ...result } = await machine.run(script, { hidden });
      expect(result).toMatchObject({ status: 0, stdout: "a\n", stderr: "", opened: [] });
      expect(machine.outside(`GIT_INDEX_FILE=${upper}/.git/index git ls-files -t`)).toBe("H .env\nH a\n");
    });

    it("reaches no socket of the host, and no file of a gate that is running", async () => {
      const machine = makeMachine({ "ledger/verifier.key": "SECRET", "ledger/lock/held": "" });
      const sockets = ["agent.sock", "app/dev.sock", "../shared.sock", "ledger/lock/1"].map(machine.path);
      const servers = await Promise.all(sockets.map((socket) => listening(socket)));
      const tries = sockets.map((socket) => `${CURL} --unix-socket ${socket} http://localhost/; echo $?`);
      const { stdout } = await machine.run(`${tries.join("\n")}\ncat ~/ledger/verifier.key`);
      expect(stdout).toBe("7\n7\n7\n7\n\n");
      expect(servers.flatMap(({ heard }) => heard)).toEqual([]);
    });
  });

  describe("the network", () => {
    it("asks once about each host, and reaches only those that are admitted", async () => {
      const [admitted, refused] = [await listening("127.0.0.2"), await listening("127.0.0.3")];
      const script = `${CURL} ${admitted.url}/a; ${CURL} -H 'Host: other' ${admitted.url}/b; ${CURL} ${refused.url}; ${CURL} --noproxy '*' ${admitted.url}`;
      const result = await makeMachine().run(script, { refused: ["127.0.0.3"] });
      expect(result).toMatchObject({ status: 7, stdout: "okokHoldfast: The test refuses it.\n" });
      expect(result.asked).toEqual([`GET 127.0.0.2:${admitted.port}`, `GET 127.0.0.3:${refused.port}`]);
      expect([...admitted.heard, ...refused.heard]).toEqual(
        ["/a", "/b"].map((path) => `127.0.0.2:${admitted.port} ${path}`),
      );
    });

    it("does the same on a machine without Perl", async () => {
      const server = await listening("127.0.0.2");
      const prefix = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", "/dev/null", "/usr/bin/perl"];
      expect(await makeMachine().run(`${CURL} ${server.url}`, { prefix })).toMatchObject({
        status: 0,
        stdout: "ok",
        stderr: "",
      });
    });

    it("does not reach the gate's port, however it is spelled", async () => {
      const gate = await listening("127.0.0.1");
      const proxied = ["127.0.0.1", "localhost", "0x7f.1", "[::ffff:127.0.0.1]"].map(
        (host) => `${CURL} --noproxy '' 'http://${host}:${gate.port}'`,
      );
      const script = [`${CURL} ${gate.url}`, `${CURL} --noproxy '' --proxytunnel ${gate.url}`, ...proxied].join("\n");
      const { stdout } = await makeMachine().run(script, { gateUrl: gate.url, env: { npm_config_registry: gate.url } });
      expect(stdout.match(/it is the gate itself/g)).toHaveLength(5);
      expect(gate.heard).toEqual([]);
    });

    it("tunnels through the user's own proxy, whose password stays outside", async () => {
      const upstream = await listening("127.0.0.1");
      upstream.server.on("connect", ({ url, headers }, socket) => {
        upstream.heard.push(url, headers["proxy-authorization"]);
        socket.write("HTTP/1.1 200 OK\r\n\r\n");
        socket.once("data", () => socket.end("HTTP/1.1 200 OK\r\nContent-Length: 3\r\n\r\nfar"));
      });
      const env = { HTTPS_PROXY: `http://me:SECRET@127.0.0.1:${upstream.port}` };
      const result = await makeMachine().run(`env | grep SECRET; ${CURL} --proxytunnel http://mirror.invalid:443/`, {
        env,
      });
      expect(result).toMatchObject({ stdout: "far", asked: ["CONNECT mirror.invalid:443"] });
      expect(upstream.heard).toEqual(["mirror.invalid:443", `Basic ${btoa("me:SECRET")}`]);
    });
  });

  describe("real work", () => {
    it("runs node --test against a server of its own, and Python with processes and a terminal of its own", async () => {
      const machine = makeMachine({
        "app/server.test.mjs": `import assert from "node:assert"; import { createServer } from "node:http"; import test from "node:test";
          test("serves", async () => {
            const server = createServer((_, response) => response.end("hello"));
            await new Promise((ready) => server.listen(0, ready));
            assert.equal(await (await fetch("http://localhost:" + server.address().port)).text(), "hello");
            server.close().closeAllConnections();
          });`,
        "app/work.py": [
          "import multiprocessing, os, tempfile",
          "if __name__ == '__main__':",
          "  with multiprocessing.Pool(2) as pool, tempfile.TemporaryDirectory():",
          "    print(pool.map(abs, [-1, -2]), os.isatty(os.openpty()[1]))",
        ].join("\n"),
      });
      const result = await machine.run("node --test --test-reporter tap && python3 work.py");
      expect(result).toMatchObject({ status: 0, stderr: "", asked: [], notes: [] });
      expect(result.stdout).toMatch(/# pass 1\n[^]*\[1, 2\] True\n$/);
    });

    it("installs with npm from a mirror on this machine that the user's hidden settings name", async () => {
      const registry = await listening("127.0.0.1", (url) => {
        const version = { name: "pad", version: "1.0.0", dist: { tarball: `${registry.url}/pad.tgz` } };
        if (url === "/pad.tgz") return readFileSync(machine.path("pad.tgz"));
        return JSON.stringify({ name: "pad", "dist-tags": { latest: "1.0.0" }, versions: { "1.0.0": version } });
      });
      const machine = makeMachine({
        ".npmrc": `registry=${registry.url}\naudit=false\nupdate-notifier=false\n_authToken=SECRET\nSECRET\n`,
        "app/package.json": "{}",
        "package/package.json": '{ "name": "pad", "version": "1.0.0" }',
        "package/index.js": "module.exports = 'padded'",
      });
      machine.outside("cd ..; tar czf pad.tgz package");
      const result = await machine.run(`grep SECRET ~/.npmrc; npm install --silent pad && node -p 'require("pad")'`, {
        hidden: [".npmrc"],
      });
      expect(result).toMatchObject({
        status: 0,
        stdout: "padded\n",
        opened: [],
        asked: [`GET 127.0.0.1:${registry.port}`],
      });
      expect(readFileSync(join(result.upper, "package-lock.json"), "utf8")).toContain(`${registry.url}/pad.tgz`);
    });

    it("passes on input and output, whether they are the caller's or captured", async () => {
      const machine = makeMachine();
      expect(await machine.run("cat; echo b >&2; exit 3", { input: "a" })).toMatchObject({
        status: 3,
        stdout: "a",
        stderr: "b\n",
      });
      const { output } = await machine.run("cat >/dev/stdout; head -c 300000 /dev/zero >/dev/stderr", {
        captures: true,
        stdin: "a",
      });
      expect([output.stdout, output.stderr.length]).toEqual(["a", 300_000]);
    });

    it("gives a shell's status for a missing program and a killed one, and ends what is left running", async () => {
      const machine = makeMachine();
      expect(await machine.run(["no-such-program"])).toMatchObject({
        status: 127,
        stderr: expect.stringContaining("not found"),
      });
      expect(await machine.run("sleep 1000 & kill -KILL $$")).toMatchObject({ status: 137, stderr: "" });
    });

    it("hands a signal to the command, and dies with a caller that is killed", async () => {
      const machine = makeMachine();
      const signalled = async (signal) => {
        const { child, ended } = machine.start("trap 'echo caught; exit 9' TERM; echo ready; sleep 1000 & wait");
        await once(child.stdout, "data");
        child.kill(signal);
        return ended;
      };
      expect(await signalled("SIGTERM")).toMatchObject({ status: 9, stdout: "ready\ncaught\n" });
      // Its output would not end while a process inside still held it.
      expect(await signalled("SIGKILL")).toEqual({ stdout: "ready\n", stderr: "" });
    });

    it("works at a terminal, where Ctrl-C stops the command", async () => {
      const script = "test -t 0 && test -t 1 && echo ready; read -r line; echo got $line; exec sleep 1000";
      const { child, ended } = makeMachine().start(script, { prefix: AT_TERMINAL });
      child.stdout.on("data", (chunk) => {
        if (chunk.includes("ready")) child.stdin.write("typed\n");
        if (chunk.includes("got typed")) child.stdin.write("\x03");
      });
      expect(await ended).toMatchObject({ status: 130, stdout: expect.stringContaining("got typed") });
    });
  });

  it("says what to install where bubblewrap is missing, and runs nothing", async () => {
    const machine = makeMachine();
    expect(await machine.run(undefined)).toEqual({ stdout: "", stderr: "" });
    const env = { PATH: machine.tmp };
    expect((await machine.run(undefined, { env })).problem).toMatch(/not on the PATH.*apt-get install bubblewrap/);
    expect(await machine.run(["/bin/echo", "ran"], { env })).toMatchObject({
      stdout: "",
      error: expect.stringContaining("was not run"),
    });
  });
});
