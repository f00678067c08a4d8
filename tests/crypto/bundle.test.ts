import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { runInNewContext } from "node:vm";
import { build } from "esbuild";
import { expect, it } from "vitest";
import { openCheckpoint } from "../../lib/core/crypto/checkpoint.ts";
import { sha256 } from "../../lib/core/crypto/hash.ts";

it("bundles for a browser, and signs a checkpoint there that Node opens", async () => {
  const folder = resolve(import.meta.dirname, "../../lib/core/crypto");
  const contents = readdirSync(folder)
    .map((name) => `export * from "./${name}";`)
    .join("\n");
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: folder },
    bundle: true,
    platform: "browser",
    globalName: "lib",
    write: false,
  });
  const script = `
    const signer = lib.signerFromPem(lib.generatePrivateKeyPem());
    [lib.signCheckpoint({ origin: "o", size: 1, root: lib.leafHash("a") }, [signer]), lib.verifierKey("o", signer.publicKey)]`;
  const [note, key] = runInNewContext(outputFiles[0].text + script, {
    crypto,
    TextEncoder,
    TextDecoder,
    atob,
    btoa,
    Uint8Array,
  });
  expect(openCheckpoint(note, [key])).toEqual({ origin: "o", size: 1, root: sha256("\0a") });
});
