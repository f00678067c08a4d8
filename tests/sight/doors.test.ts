import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";

const app = join(import.meta.dirname, "../../app");
const SOURCES = readdirSync(app, { recursive: true, encoding: "utf8" })
  .filter((file) => /\.tsx?$/.test(file))
  .map((file) => [file.replaceAll("\\", "/"), readFileSync(join(app, file), "utf8")]);

/** They come before sign-in, or read no ledger. */
const OPEN = [
  "api/auth/[...nextauth]/route.ts",
  "api/challenge/route.ts",
  "api/found/route.ts",
  "api/invite/route.ts",
  "api/learner/route.ts",
  "found/page.tsx",
  "invite/[token]/page.tsx",
  "sign-in/page.tsx",
];
const CLOSED = SOURCES.filter(([file]) => !OPEN.includes(file));

it("every route under app/ says how it treats a limited viewer", () => {
  const handlers = CLOSED.filter(([file]) => file.endsWith("route.ts")).flatMap(([file, source]) =>
    source
      .split(/^export (?!type|interface)/m)
      .slice(1)
      .map((exported) => [file, exported]),
  );
  expect(handlers.length).toBeGreaterThan(50);
  const declares = /^const [A-Z]+ = dashboardRoute\(\s*\{[^)]*?\bsight: "(filtered|common|refused)"/;
  expect(handlers.filter(([, exported]) => !declares.test(exported)).map(([file]) => file)).toEqual([]);
});

it("every page that reads on the server says so too", () => {
  const undeclared = CLOSED.filter(([, source]) => /requireViewer\((?!\{[^)]*\bsight: ")/.test(source));
  expect(undeclared.map(([file]) => file)).toEqual([]);
});

it("nothing behind sign-in reaches the ledger but through those two doors", () => {
  const bypassing = CLOSED.filter(([, source]) =>
    /\b(foundedRuntime|requireFounded)\(|\bruntime\(\)(?!\.isStopping)/.test(source),
  );
  expect(bypassing.map(([file]) => file)).toEqual([]);
});
