import { expect, type Page, test } from "@playwright/test";
import { expectAccessible, expectAccessibleInEveryLook } from "./support/accessible.ts";
import { startOidcProvider } from "./support/oidc.ts";
import { freePort } from "../tests/support/free-port.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { inviteLink, PASSWORD, signInAs, visit } from "./support/sign-in.ts";

let server: TestServer;
let provider: Awaited<ReturnType<typeof startOidcProvider>>;

test.beforeAll(async () => {
  const port = await freePort();
  provider = await startOidcProvider(`http://localhost:${port}`);
  server = await startServer({ port, env: provider.env });
});

test.afterAll(async () => {
  provider?.stop();
  await server?.stop();
});

const signedIn = (page: Page) => page.getByRole("group", { name: "Signed in" });
const problem = (page: Page) => page.getByRole("main").getByRole("alert");
const viewerAnswer = (page: Page) => page.request.get(`${server.url}/api/dashboard/viewer`);

async function typePassword(page: Page, person: string, password: string) {
  await page.getByLabel("Your id").fill(person);
  await page.getByLabel("Password").fill(password);
  await page.getByRole("button", { name: "Sign in", exact: true }).click();
}

async function useProvider(page: Page, start: string, subject: string) {
  await page.context().clearCookies({ domain: "127.0.0.1" });
  await visit(page, start);
  await page.getByRole("button", { name: "Continue with single sign-on" }).click();
  await page.getByLabel("Subject").fill(subject);
  await page.getByRole("button", { name: "Log in" }).click();
}

test("an invite sets a password once, and the password then leads to the page that was asked for", async ({ page }) => {
  const link = await inviteLink(server, "noor");
  await visit(page, link);
  await expectAccessibleInEveryLook(page, "invite");
  await page.getByLabel("New password").fill(PASSWORD);
  await page.getByLabel("Repeat it").fill(`${PASSWORD}!`);
  await page.getByRole("button", { name: "Set the password" }).click();
  await expect(problem(page)).toHaveText("The two passwords differ.");
  await page.getByLabel("Repeat it").fill(PASSWORD);
  await page.getByRole("button", { name: "Set the password" }).click();
  await expect(signedIn(page)).toContainText("NoorReviewer");

  await visit(page, link);
  await expect(page.getByRole("heading")).toHaveText("This link no longer works");

  await page.context().clearCookies();
  const wanted = `${server.url.replace("localhost", "127.0.0.1")}/no-access?needs=vote`;
  await visit(page, wanted);
  await typePassword(page, "noor", "not the right password");
  await expect(problem(page)).toHaveText("That id and password do not match.");
  await expectAccessibleInEveryLook(page, "sign-in");
  await typePassword(page, "noor", PASSWORD);
  await expect(page).toHaveURL(wanted);
  await expect(page.getByText("Only authorities can vote.")).toBeVisible();
  expect(server.output()).not.toContain(PASSWORD);
});

test("signing out ends the session, also for a copy of its cookie", async ({ page, context }) => {
  await signInAs(page, server, "ada");
  const cookies = await context.cookies();
  await page.getByRole("button", { name: "Sign out" }).click();
  await expect(page).toHaveURL(/\/sign-in/);
  await context.addCookies(cookies);
  const answer = await viewerAnswer(page);
  expect(answer.status()).toBe(401);
  expect(await answer.json()).toEqual({ error: { code: "unauthenticated", message: "Sign in first." } });
});

test("access follows the policy, and a new person under an old id inherits nothing", async ({ page }) => {
  await signInAs(page, server, "vera");
  expect((await (await viewerAnswer(page)).json()).can.review).toBe(false);
  await server.amend({ people: { vera: { access: "reviewer" } } });
  expect((await (await viewerAnswer(page)).json()).can.review).toBe(true);

  // An open page would leave for the sign-in at its next poll, and could cut off the visit below.
  await page.goto("about:blank");
  await server.amend({ people: { vera: null } });
  expect((await viewerAnswer(page)).status()).toBe(401);
  await server.amend({ people: { vera: { name: "Another Vera", access: "viewer" } } });
  await visit(page, server.url);
  await typePassword(page, "vera", PASSWORD);
  await expect(problem(page)).toHaveText("That id and password do not match.");
});

test("a provider's account is linked by an invite, and never by its e-mail address", async ({ page, context }) => {
  await useProvider(page, `${server.url}/sign-in`, "ivo");
  await expect(problem(page)).toContainText("not linked to anyone");

  await useProvider(page, await inviteLink(server, "ivo"), "subject-1");
  await expect(signedIn(page)).toContainText("IvoAuditor");

  await context.clearCookies();
  await useProvider(page, `${server.url}/sign-in`, "subject-2");
  await expect(problem(page)).toContainText("not linked to anyone");
  await useProvider(page, await inviteLink(server, "ben"), "subject-1");
  await expect(problem(page)).toContainText("already linked to another person");

  await useProvider(page, `${server.url}/no-access`, "subject-1");
  await expect(signedIn(page)).toContainText("IvoAuditor");
  await expect(page).toHaveURL(`${server.url}/no-access`);
  await expectAccessible(page);
});

test("an invite that was abandoned at the provider does not go to the next person", async ({ page }) => {
  await visit(page, await inviteLink(server, "cy"));
  await page.getByRole("button", { name: "Continue with single sign-on" }).click();
  await expect(page.getByLabel("Subject")).toBeVisible();
  await useProvider(page, `${server.url}/sign-in`, "passer-by");
  await expect(problem(page)).toContainText("not linked to anyone");
});

test("a person whose sign-in was taken over is told, and so is everyone else", async ({ page, browser }) => {
  const told = (one: Page) => one.getByRole("region", { name: "Notices" }).getByText("replaced your sign-in");
  await server.amend({ people: { tao: { name: "Tao", access: "reviewer" } } });
  await signInAs(page, server, "tao");
  await expect(told(page)).toHaveCount(0);

  const operator = await browser.newPage();
  await inviteLink(server, "tao");
  await signInAs(operator, server, "tao");
  await operator.getByRole("button", { name: "Dismiss" }).click();
  await operator.reload();
  await operator.locator("html[data-live]").waitFor();
  await expect(told(operator)).toHaveCount(0);
  await operator.close();
  expect((await viewerAnswer(page)).status()).toBe(401);

  await inviteLink(server, "tao");
  await signInAs(page, server, "tao", "/people");
  await expect(told(page)).toContainText("2 times");
  await expect(page.getByRole("table", { name: "People" }).getByRole("row", { name: /Tao/ })).toContainText("Replaced");
  const replacing = page.getByRole("table", { name: "Invitations" }).getByRole("row", { name: /tao.*Replaces/ });
  await expect(replacing).toHaveCount(2);
  await expectAccessibleInEveryLook(page, "replaced-sign-in");
});

test("another origin cannot act, and another host name is refused", async ({ page }) => {
  await signInAs(page, server, "ada");
  const { csrfToken } = await (await page.request.get(`${server.url}/api/auth/csrf`)).json();
  const headers = { origin: "http://localhost:1" };
  const signOut = await page.request.post(`${server.url}/api/auth/signout`, { form: { csrfToken }, headers });
  expect(signOut.status()).toBe(403);
  await expect(await viewerAnswer(page)).toBeOK();
  expect((await page.request.get(server.url, { headers: { host: "elsewhere.example" } })).status()).toBe(403);
});

test("nobody signs in without a password outside the demo", async ({ page }) => {
  const { csrfToken } = await (await page.request.get(`${server.url}/api/auth/csrf`)).json();
  await page.request.post(`${server.url}/api/auth/callback/demo`, { form: { csrfToken, person: "ada", json: "true" } });
  expect((await viewerAnswer(page)).status()).toBe(401);
  await visit(page, `${server.url}/sign-in`);
  await expect(page.getByRole("main")).not.toContainText("Ada");
});

test("a sign-in that is no form is refused as invalid", async ({ request }) => {
  const answer = await request.post(`${server.url}/api/auth/callback/password`, {
    headers: { "content-type": "application/json" },
    data: Buffer.from("{broken"),
  });
  expect([answer.status(), (await answer.json()).error.code]).toEqual([400, "invalid"]);
});
