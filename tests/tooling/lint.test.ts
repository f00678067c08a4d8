import { ESLint } from "eslint";
import { expect, test } from "vitest";

const eslint = new ESLint();
const rulesBrokenBy = async (filePath, code) =>
  (await eslint.lintText(code, { filePath }))[0].messages.map((message) => message.ruleId);

test.each([
  ["lib/core/checks/a.ts", 'import "../../ledger/b.ts";', "holdfast/layers"],
  ["lib/ledger/deep/a.ts", 'await import("../../cli/b.ts");', "holdfast/layers"],
  ["lib/core/policy/a.ts", 'export type B = import("../../gate/b.ts").B;', "holdfast/layers"],
  ["lib/core/verify/a.ts", 'import "node:fs";', "holdfast/layers"],
  ["lib/core/verify/a.ts", 'import "fs";', "holdfast/layers"],
  ["lib/core/policy/a.ts", 'import "yaml";', "holdfast/layers"],
  ["lib/core/policy/a.ts", 'import "../checks/b.ts";', "holdfast/layers"],
  ["lib/server/a.ts", 'import "../demo/b.ts";', "holdfast/layers"],
  ["lib/cli/commands/serve.ts", 'import "../../demo/b.ts";', "holdfast/layers"],
  ["app/api/a/route.ts", 'import "@/lib/demo/b.ts";', "holdfast/layers"],
  ["components/a/B.tsx", 'import "../../lib/demo/b.ts";', "holdfast/layers"],
  ["lib/sdk/a.ts", 'import "../core/policy/b.ts";', "holdfast/layers"],
  ["lib/server/a.ts", 'import "../sdk/b.ts";', "holdfast/layers"],
  ["lib/core/checks/a.ts", "export const now = Date.now();", "no-restricted-properties"],
  ["lib/gate/a.ts", "export function f() {}", "@typescript-eslint/explicit-function-return-type"],
  ["lib/services/review/a.ts", 'await ledger.database.query<Row>("SELECT 1");', "no-restricted-syntax"],
  ["lib/server/a.ts", 'await database.commit("DELETE FROM records", []);', "no-restricted-syntax"],
  ["lib/cli/a.ts", 'await prisma.$executeRawUnsafe("SELECT 1");', "no-restricted-syntax"],
  ["app/api/a/route.ts", "await prisma.$queryRaw`SELECT 1`;", "no-restricted-syntax"],
  ["tests/a.test.ts", "await globalThis.expect(1).rejects.toThrow();", "no-restricted-syntax"],
])("refuses in %s: %s", async (file, code, rule) => {
  expect(await rulesBrokenBy(file, code)).toEqual([rule]);
});

test.each([
  ["lib/ledger/a.ts", 'import "../core/checks/b.ts"; import "node:fs";'],
  ["lib/cli/a.ts", 'import "../sdk/b.ts";'],
  ["lib/cli/commands/demo.ts", 'import "../../demo/b.ts";'],
  ["app/a/page.tsx", 'import "@/lib/server/b.ts";'],
  ["lib/core/crypto/a.ts", 'import "../records/errors.ts";'],
  ["tests/a.test.ts", "export function f() {}"],
  ["lib/ledger/read/a.ts", 'await database.query("SELECT 1"); await prisma.$queryRaw`SELECT 1`;'],
  ["lib/services/review/a.ts", "await database.prisma.witness.findMany(); await store.rows(request.query);"],
])("allows in %s: %s", async (file, code) => {
  expect(await rulesBrokenBy(file, code)).toEqual([]);
});
