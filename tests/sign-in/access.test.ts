import { readdirSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import type { Policy } from "../../lib/core/records/policy.ts";
import { localPath } from "../../lib/server/auth/local-path.ts";
import { oidcSettings } from "../../lib/server/auth/oidc-settings.ts";
import { describeProblem } from "../../lib/server/auth/problems.ts";
import { viewerIn } from "../../lib/server/auth/viewer.ts";
import { refusalOf } from "../../lib/server/dashboard-guard.ts";

const policy: Policy = {
  authorities: { ada: { keys: [] } },
  people: { noor: { access: "reviewer" }, ivo: { access: "auditor" }, vera: { access: "viewer" } },
};

test.each([
  ["ada", "view review subjects export propose answer vote"],
  ["noor", "view review subjects propose"],
  ["ivo", "view export"],
  ["vera", "view"],
  ["constructor", ""],
])("%s may: %s", (person, permissions) => {
  const granted = Object.entries(viewerIn(policy, person, Date.now())?.can ?? {}).filter(([, may]) => may);
  expect(granted.map(([name]) => name).join(" ")).toBe(permissions);
});

test("every handler under app/api/dashboard asks for a permission", () => {
  const files = readdirSync("app/api/dashboard", { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith("route.ts"),
  );
  expect(files).not.toEqual([]);
  const unguarded = /export (?:(?:async )?function [A-Z]+\b|const [A-Z]+ =(?!\s*dashboardRoute\b)|[{*])/;
  expect(files.filter((file) => unguarded.test(readFileSync(`app/api/dashboard/${file}`, "utf8")))).toEqual([]);
});

test("every page that reads data on the server asks who is looking", () => {
  const pages = readdirSync("app/(dashboard)", { recursive: true, encoding: "utf8" }).filter((file) =>
    file.endsWith("page.tsx"),
  );
  const unguarded = pages.filter((file) => {
    const source = readFileSync(`app/(dashboard)/${file}`, "utf8");
    return /\b(runtime|foundedRuntime|requireFounded)\(/.test(source) && !source.includes("requireViewer(");
  });
  expect(pages).not.toEqual([]);
  expect(unguarded).toEqual([]);
});

describe("the guard before Next", () => {
  const status = (publicUrl: string, method: string, headers: Record<string, string>, url = "/") =>
    refusalOf({ method, url, headers }, new URL(publicUrl))?.status;
  const LOCAL = "http://localhost:4000";
  const PUBLIC = "https://gate.example";

  test.each(["localhost:4000", "127.0.0.1:4000", "[::1]:4000", "localhost:8080"])("lets %s act on itself", (host) => {
    expect(status(LOCAL, "POST", { host, origin: `http://${host}`, "sec-fetch-site": "same-origin" })).toBeUndefined();
  });

  test.each(["gate.example", "GATE.example:443", "127.0.0.1:4000"])("takes a proxy's Host %s", (host) => {
    expect(status(PUBLIC, "POST", { host, origin: PUBLIC })).toBeUndefined();
  });

  test.each(["", "other.example", "localhost.other.example", "x@gate.example", "gate.example:8443"])(
    "refuses the Host '%s'",
    (host) => {
      expect(status(PUBLIC, "GET", { host })).toBe(403);
    },
  );

  test.each<Record<string, string>>([
    { origin: "http://localhost:4001" },
    { origin: "null" },
    { origin: "https://other.example" },
    { "sec-fetch-site": "same-site" },
    { "sec-fetch-site": "cross-site" },
  ])("lets %o read and never act", (from) => {
    const headers = { host: "localhost:4000", ...from };
    expect(status(LOCAL, "GET", headers)).toBeUndefined();
    for (const method of ["POST", "PUT", "PATCH", "DELETE"]) expect(status(LOCAL, method, headers)).toBe(403);
  });

  test("limits a body before reading it", () => {
    const sized = (bytes: number, url?: string) =>
      status(LOCAL, "POST", { host: "localhost", "content-length": `${bytes}` }, url);
    expect([sized(2 ** 23), sized(2 ** 23 + 1), sized(16_385, "/api/auth/callback/password")]).toEqual([
      undefined,
      413,
      413,
    ]);
    expect(status(LOCAL, "POST", { host: "localhost", "transfer-encoding": "chunked" })).toBe(411);
  });
});

test.each([
  "//other.example",
  "/\\other.example",
  "/\t/other.example",
  "/.//other.example",
  "https://other.example",
  "javascript:1",
  ["/a"],
])("sign-in does not send anyone on to %j", (next) => expect(localPath(next)).toBe("/"));

test("sign-in keeps a page's filters", () => {
  expect(localPath("/steps?q=src%2Fa&_rsc=1x")).toBe("/steps?q=src%2Fa");
});

test("a link cannot put its own words on the sign-in page", () => {
  for (const name of ["Call this number", "constructor"])
    expect(describeProblem(name)).toBe("Signing in failed. Try again.");
});

test("a provider must be fully named, and reached over https", () => {
  const client = { HOLDFAST_OIDC_CLIENT_ID: "id", HOLDFAST_OIDC_CLIENT_SECRET: "secret" };
  expect(oidcSettings({})).toBeUndefined();
  expect(() => oidcSettings(client)).toThrow("also needs HOLDFAST_OIDC_ISSUER.");
  expect(() => oidcSettings({ ...client, HOLDFAST_OIDC_ISSUER: "http://id.example" })).toThrow("https");
  expect(oidcSettings({ ...client, HOLDFAST_OIDC_ISSUER: "https://id.example" })?.clientId).toBe("id");
});
