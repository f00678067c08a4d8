// Reads all that one reader can get. Routes and pages come from the source, so a new one is never left out.
import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect } from "@playwright/test";

const ROOT = resolve(import.meta.dirname, "../..");

export function filesUnder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true });
  return entries.filter((entry) => entry.isFile()).map((entry) => join(entry.parentPath, entry.name));
}

function addressesInSource() {
  const app = join(ROOT, "app");
  return filesUnder(app).flatMap((file) => {
    const [, path, name] = /^(.*)\/(page\.tsx|route\.ts)$/.exec(file.slice(app.length)) ?? [];
    const isRead = name === "page.tsx" || (name && /export const GET\b/.test(readFileSync(file, "utf8")));
    return isRead ? [path.replace("/(dashboard)", "") || "/"] : [];
  });
}

/** Which of the planted things a parameter names, by the folder before it. */
function valuesOf(folder, named) {
  const { motions, steps, trajectories, agents, groups, repairs } = named;
  const unrelated = ["none"];
  const values = { motions, requests: motions, steps, trajectories, agents, groups, repairs }[folder];
  const known = values ?? { logins: unrelated, invite: unrelated, schemas: unrelated }[folder];
  if (!known) throw new Error(`Say what the parameter under ${folder} names.`);
  return known;
}

/** Queries that make a route or page say more. */
function queriesOf(address, { steps, trajectories, agents }) {
  if (address.endsWith("/previews")) return [{ steps: steps.join(",") }];
  if (address.endsWith("/learning/groups")) return [{}, { group: "g" }];
  if (address === "/motions/new") return steps.map((step) => ({ step }));
  if (/^(\/api\/dashboard)?\/(steps|trajectories|requests)$/.test(address))
    return [{}, ...agents.map((agent) => ({ agent })), ...trajectories.map((trajectory) => ({ trajectory }))];
  return [{}];
}

/** Each request has its `echo`: what it named itself, which an answer may repeat. */
async function* requestsFor(server, named) {
  const { paths } = await server.api("/api/v1/openapi.json");
  const api = Object.keys(paths).filter((path) => paths[path].get);
  for (const address of [...addressesInSource(), ...api]) {
    const [parameter, folder] = /(?<=(\w+)\/)[[{][^/]+[\]}]/.exec(address) ?? [];
    for (const value of parameter ? valuesOf(folder, named) : [undefined]) {
      for (const query of queriesOf(address, named)) {
        const path = `${parameter ? address.replace(parameter, value) : address}?${new URLSearchParams(query)}`;
        yield { path, echo: [value, ...Object.values(query)] };
      }
    }
  }
  const drafts = [
    { kind: "amendment", patch: named.patch },
    { kind: "revocation", target: { all: true } },
    ...named.trajectories.map((trajectory) => ({ kind: "erasure", trajectory })),
  ];
  for (const path of ["/api/dashboard/motions/preview", "/api/dashboard/motions/impact", "/api/v1/previews"]) {
    for (const data of drafts) yield { path, data, echo: [data.trajectory] };
  }
  for (const format of ["bundle", "steps", "dispositions"]) {
    for (const extent of [{}, { from: "2020-01-01", to: "2020-03-31" }, { trajectory: named.trajectories[0] }]) {
      for (const content of [{}, { content: "on" }]) {
        const form = { format, ...extent, ...content };
        yield { path: "/api/dashboard/evidence/export", form, echo: [extent.trajectory] };
      }
    }
  }
}

/** Gives each answer by what was asked, with the exported bundles apart. */
export async function readEverything(server, { request, headers }, named) {
  const [answers, bundles] = [new Map(), new Map()];
  for await (const { path, echo, ...body } of requestsFor(server, named)) {
    const method = body.data || body.form ? "POST" : "GET";
    const response = await request.fetch(server.url + path, { method, headers, maxRedirects: 0, ...body });
    const asked = `${method} ${path} ${JSON.stringify(body)}`;
    expect(response.status(), asked).toBeLessThan(500);
    const text = JSON.stringify(response.headers()) + (await response.text());
    const own = echo.filter((value) => typeof value === "string");
    (body.form?.format === "bundle" ? bundles : answers).set(
      asked,
      own.reduce((rest, value) => rest.replaceAll(value, ""), text),
    );
  }
  return { answers, bundles };
}
