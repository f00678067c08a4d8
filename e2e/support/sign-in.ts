import { type APIRequestContext, expect, type Page } from "@playwright/test";
import type { TestServer } from "./server.ts";

export const PASSWORD = "a long enough password";

const invited = new WeakMap<TestServer, Set<string>>();

export async function inviteLink(server: TestServer, person: string): Promise<string> {
  invited.get(server)?.delete(person);
  return JSON.parse(await server.cli("invite", person, "--json")).url;
}

/** Goes to a page and waits until it answers clicks. */
export async function visit(page: Page, url: string): Promise<void> {
  await page.goto(url);
  await page.locator("html[data-live]").waitFor();
}

async function formFor(
  server: TestServer,
  person: string,
): Promise<[provider: string, fields: Record<string, string>]> {
  if (server.demo) return ["demo", { person }];
  const known = invited.get(server) ?? new Set();
  invited.set(server, known);
  if (known.has(person)) return ["password", { person, password: PASSWORD }];
  const invite = (await inviteLink(server, person)).split("/").at(-1) ?? "";
  known.add(person);
  return ["invite", { invite, password: PASSWORD }];
}

/** With a real invite and password, outside the demo. */
export async function signIn(request: APIRequestContext, server: TestServer, person: string): Promise<void> {
  const [provider, fields] = await formFor(server, person);
  const { csrfToken } = await (await request.get(`${server.url}/api/auth/csrf`)).json();
  const form = { ...fields, csrfToken, json: "true" };
  await expect(await request.post(`${server.url}/api/auth/callback/${provider}`, { form })).toBeOK();
}

/** Signs the page's browser in, and opens `path`. */
export async function signInAs(page: Page, server: TestServer, person: string, path = "/"): Promise<void> {
  await signIn(page.request, server, person);
  await visit(page, server.url + path);
}
