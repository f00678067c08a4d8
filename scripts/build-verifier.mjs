// The browser verifier as one HTML file, with its script and styles inside.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import tailwind from "@tailwindcss/postcss";
import { build } from "esbuild";
import postcss from "postcss";
import { root } from "./stamp.mjs";

/** The kit's links need Next, and the verifier uses none. So the import is dropped along with them. */
const withoutNext = {
  name: "without-next",
  setup: (bundler) => bundler.onResolve({ filter: /^next\// }, () => ({ external: true, sideEffects: false })),
};

async function script() {
  const { outputFiles, metafile } = await build({
    absWorkingDir: root,
    entryPoints: ["components/verifier/offline.tsx"],
    bundle: true,
    write: false,
    metafile: true,
    minify: true,
    format: "esm",
    target: "es2023",
    jsx: "automatic",
    define: { "process.env.NODE_ENV": '"production"' },
    // Zod tries `new Function` unless told not to, which the content security policy would report.
    banner: { js: "globalThis.__zod_globalConfig = { jitless: true };" },
    plugins: [withoutNext],
  });
  const [{ text }] = outputFiles;
  const [needed] = Object.values(metafile.outputs).flatMap(({ imports }) => imports);
  if (needed) throw new Error(`The offline verifier cannot import ${needed.path}.`);
  // esbuild escapes a closing tag, but an opening comment would also change where HTML ends the script.
  if (text.includes("<!--")) throw new Error("The offline verifier's script holds the start of an HTML comment.");
  return text;
}

async function styles() {
  const from = join(root, "app/globals.css");
  const { css } = await postcss([tailwind({ base: root, optimize: true })]).process(readFileSync(from, "utf8"), {
    from,
  });
  return css;
}

export async function verifierPage() {
  const [code, css] = await Promise.all([script(), styles()]);
  const hashOf = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const policy = `default-src 'none'; script-src ${hashOf(code)}; style-src ${hashOf(css)}; form-action 'none'; base-uri 'none'`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Holdfast verifier</title>
<style>${css}</style>
</head>
<body>
<main>The verifier needs JavaScript and a current browser. If it has both, this file was changed after it was made.</main>
<script type="module">${code}</script>
</body>
</html>
`;
}
