import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import { defineConfig, globalIgnores } from "eslint/config";
import typescript from "typescript-eslint";
import { layers } from "./scripts/eslint-layers.mjs";

const impure = (what) => `lib/core is pure: ${what} must arrive as data.`;
const rawSql = {
  selector: [
    "CallExpression[callee.property.name='query']",
    "CallExpression[callee.property.name='commit'][arguments.length=2]",
    "MemberExpression[property.name=/^[$](query|execute)Raw/]",
  ].join(", "),
  message: "Only lib/ledger knows SQL. Use `ledger.store`, a Prisma model, or a new function there.",
};

const bareThrow = {
  selector: "CallExpression[callee.property.name='toThrow'][arguments.length=0][callee.object.property.name!='not']",
  message: "Name the error: any failure at all would pass this.",
};

export default defineConfig(
  globalIgnores([".next", "dist", ".holdfast*", "test-results", "lib/ledger/generated", "next-env.d.ts"]),
  js.configs.recommended,
  typescript.configs.recommended,
  {
    linterOptions: { reportUnusedDisableDirectives: "error" },
    rules: {
      eqeqeq: "error",
      // Much of this code exists to find control characters.
      "no-control-regex": "off",
      "@typescript-eslint/no-unused-vars": [
        "error",
        { argsIgnorePattern: "^_", varsIgnorePattern: "^_", ignoreRestSiblings: true },
      ],
    },
  },
  {
    files: ["**/*.{js,mjs,cjs}"],
    // These scripts run in Node, as this file does.
    languageOptions: {
      globals: Object.fromEntries(Object.getOwnPropertyNames(globalThis).map((name) => [name, false])),
    },
  },
  {
    files: ["bin/*.js"],
    languageOptions: { sourceType: "commonjs" },
    rules: { "@typescript-eslint/no-require-imports": "off" },
  },
  {
    files: ["{lib,app,components,bench,examples}/**/*.{ts,tsx}"],
    rules: { "@typescript-eslint/explicit-function-return-type": "error" },
  },
  { files: ["{app,components}/**/*.{ts,tsx}"], extends: [reactHooks.configs.flat.recommended] },
  {
    files: ["{lib,app,components}/**/*.{ts,tsx}"],
    plugins: { holdfast: { rules: { layers } } },
    rules: { "holdfast/layers": "error" },
  },
  {
    files: ["{lib,app,components}/**/*.{ts,tsx}"],
    ignores: ["lib/ledger/**"],
    rules: { "no-restricted-syntax": ["error", rawSql] },
  },
  {
    files: ["{tests,e2e}/**/*.ts"],
    rules: { "no-restricted-syntax": ["error", bareThrow] },
  },
  {
    files: ["lib/core/**/*.ts"],
    rules: {
      "no-restricted-globals": ["error", "process", "Buffer", "fetch", "performance", "require"],
      "no-restricted-properties": [
        "error",
        { object: "Date", property: "now", message: impure("the time") },
        { object: "Math", property: "random", message: impure("randomness") },
      ],
      "no-restricted-syntax": [
        "error",
        rawSql,
        { selector: "NewExpression[callee.name='Date'][arguments.length=0]", message: impure("the time") },
      ],
    },
  },
);
