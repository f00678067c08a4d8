import { isBuiltin } from "node:module";
import { dirname, relative, resolve, sep } from "node:path";
import { root } from "./stamp.mjs";

/** All that a verifier loads. It reads no clock, disk or network, and runs in a browser. */
const CORE = "crypto records policy checks governance transitions verify".split(" ").map((name) => `core/${name}`);
const LAYERS = [
  ...CORE,
  ..."extract drift gate authoring learning importers ledger services demo server cli".split(" "),
];

/** An auditor has to trust each of these, so the list grows only on purpose. */
const CORE_PACKAGES =
  /^(@noble\/(hashes|curves)|@scure\/base|@exodus\/bytes|@marcbachmann\/cel-js|re2js|lru-cache|zod)(\/|$)/;

/** The error class and the JSON helpers import nothing, and even core/crypto needs them. */
const FOR_EVERY_LAYER = ["errors.ts", "json.ts"].map((file) => resolve(root, "lib/core/records", file));

const DEMO_COMMAND = resolve(root, "lib/cli/commands/demo.ts");

/** The layer of lib/ that holds `path`, if one does. */
function layerOf(path) {
  const [top, layer, inner] = relative(root, path).split(sep);
  if (top !== "lib") return undefined;
  return layer === "core" ? `core/${inner}` : layer;
}

function allowedIn(layer) {
  if (layer === "sdk") return ["core/crypto", "core/records", "sdk"];
  if (layer === "cli") return [...LAYERS, "sdk"];
  return LAYERS.slice(0, LAYERS.indexOf(layer) + 1);
}

function faultOf(file, specifier) {
  const layer = layerOf(file);
  const path = specifier.startsWith("@/") ? resolve(root, specifier.slice(2)) : resolve(dirname(file), specifier);
  const target = layerOf(path);
  if (target === "demo" && layer !== "demo" && file !== DEMO_COMMAND) {
    return "Only the `demo` command may import lib/demo. It hands the server what the demo needs.";
  }
  // app/ and components/ may import any other layer.
  if (layer === undefined) return undefined;
  if (specifier.startsWith("@/")) return "Inside lib/, import by relative path.";
  if (!specifier.startsWith(".")) {
    const isAllowed = !CORE.includes(layer) || CORE_PACKAGES.test(specifier);
    return isAllowed ? undefined : `lib/core runs in a browser on a few listed packages, without ${specifier}.`;
  }
  if (FOR_EVERY_LAYER.includes(path)) return undefined;
  if (allowedIn(layer).includes(target)) return undefined;
  return `lib/${layer} may not import ${target ? `lib/${target}` : "from outside lib/"}.`;
}

/** A folder of lib/ imports only from those before it. Unlike `no-restricted-imports`, this sees `import()` too. */
export const layers = {
  meta: { type: "problem", schema: [] },
  create(context) {
    function check({ source }) {
      const message = typeof source?.value === "string" ? faultOf(context.filename, source.value) : undefined;
      if (message) context.report({ node: source, message });
    }
    return {
      ImportDeclaration: check,
      ImportExpression: check,
      ExportAllDeclaration: check,
      ExportNamedDeclaration: check,
      // A type of Node's is gone by the time that the code runs.
      TSImportType: (node) => isBuiltin(node.source?.value ?? "") || check(node),
    };
  },
};
