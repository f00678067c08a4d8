import { createPrivateKey, generateKeyPairSync } from "node:crypto";
import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { openKeyFile } from "../../lib/cli/keys/key-file.ts";
import { protectKey, statedPublicKey, unprotectKey } from "../../lib/cli/keys/protected-key.ts";
import { generatePrivateKeyPem, signerFromPem } from "../../lib/core/crypto/signature.ts";
import { actOnFounding } from "../../lib/server/founding/act.ts";
import { foundingToken } from "../../lib/server/founding/links.ts";
import { foundingDigest } from "../../lib/services/admin/founding/digest-founding.ts";
import { Holdfast } from "../../lib/sdk/holdfast.ts";
import { scratch } from "../sdk/support.ts";
import { runCliAsync } from "../support/cli.ts";
import { startTestServer } from "../support/ledger.ts";
import { runAtTerminal } from "../support/terminal.ts";

const SECRET = "correct horse café";
const CHOOSE = [
  ["New passphrase: ", `${SECRET}\r`],
  ["again: ", `${SECRET}\r`],
];

function machine(files = {}) {
  const home = scratch({ "project/patch.yaml": "name: renamed", ...files });
  const place = { cwd: join(home, "project"), env: { HOME: home, XDG_CONFIG_HOME: "" } };
  const keyFile = join(home, ".config/holdfast/me.key");
  return {
    home,
    keyFile,
    opens: (passphrase, file = keyFile) => unprotectKey(readFileSync(file, "utf8"), passphrase),
    script: (args, input) => runCliAsync(args, { ...place, input }),
    person: (args, dialogue) => runAtTerminal(args, dialogue, place),
    async serve() {
      const server = await startTestServer({ dataDir: join(place.cwd, ".holdfast") }, null);
      onTestFinished(() => server.close());
      const { token } = JSON.parse(readFileSync(join(home, ".config/holdfast/connection.json"), "utf8"));
      return { ...server, agent: new Holdfast({ url: server.url, token }) };
    },
  };
}
const refusal = (words) => ({ status: 2, stderr: expect.stringContaining(words) });

describe("the format", () => {
  const pem = generatePrivateKeyPem();
  const text = protectKey(pem, SECRET);

  it("is PKCS#8 with scrypt at the documented cost, which OpenSSL opens", () => {
    expect(createPrivateKey({ key: text, passphrase: SECRET }).export({ format: "pem", type: "pkcs8" })).toBe(pem);
    const der = Buffer.from(text.split("-----")[2], "base64").toString("hex");
    expect(der).toMatch(/06092b06010401da47040b301d0410.{32}0203008000020107020108/);
  });

  it("opens with the same letters however they are composed, and with nothing else", () => {
    expect(unprotectKey(text, SECRET.normalize("NFD"))).toBe(pem);
    expect(unprotectKey(text, `${SECRET} `)).toBeUndefined();
    expect(unprotectKey(text.slice(0, 200), SECRET)).toBeUndefined();
  });

  it("takes a key that another program protected", () => {
    const { privateKey } = generateKeyPairSync("ed25519");
    const theirs = privateKey.export({ format: "pem", type: "pkcs8", cipher: "aes-128-cbc", passphrase: "word" });
    expect(unprotectKey(theirs, "word")).toBe(privateKey.export({ format: "pem", type: "pkcs8" }));
  });

  it("asks nothing for a plain key", async () => {
    expect(await openKeyFile(join(scratch({ "a.key": pem }), "a.key"), {})).toBe(pem);
  });
});

describe("init --starter", () => {
  it("asks a person twice, echoes nothing, and asks again when they vote", async () => {
    const { person, serve, opens, keyFile } = machine();
    const mistakes = [["New passphrase: ", "short\r"], CHOOSE[0], ["again: ", "something else\r"]];
    const init = await person(["init", "--starter"], [...mistakes, ...CHOOSE]);
    expect(init).toMatchObject({ status: 0, unanswered: [] });
    expect(init.screen).toMatch(/at least 8[^]*differ[^]*Founding digest/);
    expect([typeof opens(SECRET), statSync(keyFile).mode & 0o777]).toEqual(["string", 0o600]);

    const { url, agent } = await serve();
    const task = await agent.openTask({ goal: "Tidy up." });
    const { motion } = await task.ask({ type: "shell", command: "rm tests/a.test.js" });
    const vote = await person(
      ["vote", motion, "approve", "--key", "me.key", "--url", url],
      [
        ["Passphrase for", "not the right one\r"],
        ["Passphrase for", `${SECRET}x\x7f\r`],
        ["[y/N]", "y\r"],
      ],
    );
    expect(vote.screen).toMatch(/Wrong passphrase[^]*\| rm tests\/a.test.js[^]*is ratified/);
    expect(init.screen + vote.screen).not.toMatch(/horse|short|something else|right one/);
  });

  it("with no terminal, founds a gate that works, and leaves no file that can vote", async () => {
    const { home, script, serve, keyFile } = machine();
    const { status, stdout, stderr } = await script(["init", "--starter"]);
    const [passphrase] = /(?:[0-9a-f]{4}-){5}[0-9a-f]{4}/.exec(stderr);
    expect([status, stdout]).toEqual([0, expect.stringContaining(`holdfast passphrase --key ${keyFile}`)]);
    expect(stdout).not.toContain(passphrase);
    const files = readdirSync(home, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const holding = (text) =>
      files
        .filter(({ parentPath, name }) => readFileSync(join(parentPath, name)).includes(text))
        .map(({ name }) => name);
    // The gate's key and the agent's, neither of which votes.
    const plain = ["gate.key", expect.stringMatching(/^[0-9a-f]{16}\.key$/)];
    expect([holding(passphrase), holding("BEGIN PRIVATE KEY").sort((one, other) => one.length - other.length)]).toEqual(
      [[], plain],
    );

    const { url, agent, ledger } = await serve();
    const task = await agent.openTask({ goal: "Read." });
    expect((await task.ask({ type: "file.read", path: "a.js" })).verdict).toBe("admit");
    const piped = ["--key", keyFile, "--url", url, "--passphrase-stdin"];
    const proposed = await script(["propose", "--patch", "patch.yaml", "--title", "A", "--json", ...piped], passphrase);
    const vote = ["vote", JSON.parse(proposed.stdout).id, "approve", "--yes"];
    expect(await script([...vote, "--key", keyFile], passphrase)).toMatchObject(refusal("no terminal"));
    expect(await script([...vote, ...piped], "a guess\n")).toMatchObject(refusal("Wrong passphrase"));
    expect(await script([...vote, "--key", ".holdfast/gate.key"])).toMatchObject(refusal("key of no authority"));
    expect(await script([...vote.slice(0, 3), ...piped], passphrase)).toMatchObject(refusal("--digest or --yes"));
    expect(ledger.head.governance.version).toBe(1);
    expect((await script([...vote, ...piped], `\ufeff${passphrase}\r\n`)).stdout).toContain("is ratified");
  });

  it("makes no key when the person gives up, and leaves a passkey's founding to the browser", async () => {
    const { person, serve, keyFile } = machine();
    expect((await person(["init", "--starter"], [["New passphrase: ", "\x03"]])).status).toBe(2);
    expect((await person(["init", "--starter"], [["New passphrase: ", "\r"]])).screen).toContain("not founded yet");
    expect(existsSync(keyFile)).toBe(false);

    const { runtime, agent } = await serve();
    const act = (request) => actOnFounding(runtime, { token: foundingToken(runtime.settings), ...request });
    const { charter } = await act({ act: "enrol", id: "me", key: signerFromPem(generatePrivateKeyPem()).publicKey });
    await act({ act: "confirm", id: "me", digest: foundingDigest(charter) });
    await act({ act: "found", digest: foundingDigest(charter) });
    const task = await agent.openTask({ goal: "Read." });
    expect((await task.ask({ type: "file.read", path: ".env" })).verdict).toBe("block");
  });

  it("keeps a key that is there, and founds nothing on one that does not open", async () => {
    const pem = generatePrivateKeyPem();
    const { script, keyFile, opens } = machine({ ".config/holdfast/me.key": pem });
    expect((await script(["init", "--starter"])).stdout).toContain("has no passphrase");
    expect(readFileSync(keyFile, "utf8")).toBe(pem);
    writeFileSync(keyFile, protectKey(pem, SECRET));
    const second = ["init", "--starter", "--data", "second"];
    expect(await script([...second, "--passphrase-stdin"], "a guess")).toMatchObject(refusal("Wrong passphrase"));
    expect(await script([...second, "--plain-key"])).toMatchObject(refusal("has a passphrase"));
    expect((await script(second)).stdout).toContain("the passphrase that it had");
    expect(opens(SECRET)).toBe(pem);
  });
});

describe("passphrase and keygen", () => {
  it("protects a key in place through a link, and changes its passphrase only given the old one", async () => {
    const pem = generatePrivateKeyPem();
    const { home, keyFile, person, script, opens } = machine({ ".config/holdfast/me.key": pem });
    const link = join(home, "link.key");
    symlinkSync(keyFile, link);
    expect((await person(["passphrase", "--key", link], CHOOSE)).status).toBe(0);
    expect([opens(SECRET), lstatSync(link).isSymbolicLink(), statSync(keyFile).mode & 0o777]).toEqual([
      pem,
      true,
      0o600,
    ]);
    const change = (input) => script(["passphrase", "--key", keyFile, "--passphrase-stdin"], input);
    expect(await change("a guess\nanother one\n")).toMatchObject(refusal("Wrong passphrase"));
    expect(await change(`${SECRET}\n`)).toMatchObject(refusal("no line"));
    expect((await change(`${SECRET}\nanother one\n`)).status).toBe(0);
    expect([opens(SECRET), opens("another one")]).toEqual([undefined, pem]);
  });

  it("makes a protected key, but never for a gate", async () => {
    const { home, script, opens } = machine({ "project/gate.key": generatePrivateKeyPem() });
    const { publicKey } = JSON.parse(
      (await script(["keygen", "--out", "a.key", "--json", "--passphrase-stdin"], SECRET)).stdout,
    );
    const file = join(home, "project/a.key");
    expect([signerFromPem(opens(SECRET, file)).publicKey, statedPublicKey(readFileSync(file, "utf8"))]).toEqual([
      publicKey,
      publicKey,
    ]);
    expect(await script(["keygen", "--protect"])).toMatchObject(refusal("no terminal"));
    expect(await script(["passphrase", "--key", "gate.key", "--passphrase-stdin"], SECRET)).toMatchObject(
      refusal("gate's"),
    );
  });
});
