import { isBuiltin } from "node:module";
import { dirname, relative, resolve, sep } from "node:path";
import { root } from "./stamp.mjs";

/** These read no clock, disk or network, and run in a browser. */
export const PURE_LAYERS = ["crypto", "records", "policy", "kernel", "governance", "engine", "verify"];
const LAYERS = [...PURE_LAYERS, ..."extract drift gate learning importers ledger services server cli".split(" ")];

/** The error class and the JSON helpers import nothing, and even lib/crypto needs them. */
const FOR_EVERY_LAYER = ["lib/records/errors.ts", "lib/records/json.ts"].map((file) => resolve(root, file));

/** The folder of lib/ that holds `path`, if one does. */
function layerOf(path) {
  const [top, layer] = relative(root, path).split(sep);
  return top === "lib" ? layer : undefined;
}

function allowedIn(layer) {
  if (layer === "sdk") return ["crypto", "records", "sdk"];
  return [...LAYERS.slice(0, LAYERS.indexOf(layer) + 1), ...(layer === "cli" ? ["sdk"] : [])];
}

function faultOf(file, specifier) {
  const layer = layerOf(file);
  if (specifier.startsWith("@/")) return "Inside lib/, import by relative path.";
  if (PURE_LAYERS.includes(layer) && isBuiltin(specifier))
    return `lib/${layer} runs in a browser, without ${specifier}.`;
  if (!specifier.startsWith(".")) return undefined;
  const path = resolve(dirname(file), specifier);
  if (FOR_EVERY_LAYER.includes(path)) return undefined;
  const target = layerOf(path);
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
