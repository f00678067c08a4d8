import { expect, test } from "@playwright/test";
import { expectAccessible, expectAccessibleInEveryLook } from "./support/accessible.ts";
import { startServer, type TestServer } from "./support/server.ts";
import { signInAs, visit } from "./support/sign-in.ts";

test.describe("the shell", () => {
  let server: TestServer;
  test.beforeAll(async () => {
    server = await startServer({ policy: { ratification: { selfApproval: true } } });
  });
  test.afterAll(() => server?.stop());
  test.beforeEach(({ page }) => signInAs(page, server, "noor", "/no-access?needs=vote"));

  test("says that self-approval is on, and prints without its sidebar", async ({ page }) => {
    await expect(page.getByText("Self-approval is on.")).toBeVisible();
    await expect(page.getByRole("region", { name: "Demo" })).toHaveCount(0);
    await expectAccessibleInEveryLook(page, "shell");
    await page.emulateMedia({ media: "print", colorScheme: "dark" });
    await expect(page.getByRole("navigation", { name: "Main" })).toBeHidden();
    await expect(page.locator("body")).toHaveCSS("background-color", "rgb(255, 255, 255)");
  });

  test("sends a chosen theme with the HTML, so that nothing flashes", async ({ page }) => {
    await page.getByRole("button", { name: "Dark theme" }).click();
    await expect(page.locator("body")).toHaveCSS("background-color", "rgb(19, 20, 24)");
    expect(await (await page.request.get(page.url())).text()).toContain('<html lang="en" data-theme="dark"');
  });

  test("searches from the keyboard, and leaves a typed slash alone", async ({ page }) => {
    await page.keyboard.type("/src/pay.ts\n");
    await expect(page).toHaveURL(`${server.url}/steps?q=src%2Fpay.ts`);
  });

  test("has a drawer on a phone, which closes when a page is chosen", async ({ page }) => {
    await page.setViewportSize({ width: 390, height: 844 });
    await page.getByRole("button", { name: "Open the menu" }).click();
    await expectAccessible(page);
    await page.getByRole("dialog").getByRole("link", { name: "Overview" }).click();
    await expect(page).toHaveURL(`${server.url}/`);
    await expect(page.getByRole("dialog")).toBeHidden();
  });

  test("runs no script that markup brings in", async ({ page }) => {
    await page.evaluate(() =>
      document.body.insertAdjacentHTML("beforeend", `<button onclick="this.remove()">Stray</button>`),
    );
    await page.getByRole("button", { name: "Stray" }).dispatchEvent("click");
    await expect(page.getByRole("button", { name: "Stray" })).toBeAttached();
    await expect(expectAccessible(page)).rejects.toThrow(/Content Security Policy/);
  });

  test("answers an unknown address with a way back", async ({ page }) => {
    expect((await page.goto(`${server.url}/no/such/page`))?.status()).toBe(404);
    await expect(page.getByRole("link", { name: "Go to the overview" })).toBeVisible();
    await expectAccessibleInEveryLook(page, "not-found", { allow: /status of 404/ });
  });
});

test("the demo signs in with one click, and switches person on the same page", async ({ page }) => {
  const server = await startServer({ demo: true });
  try {
    const wanted = `${server.url}/no-access?needs=vote`;
    await visit(page, wanted);
    await expectAccessibleInEveryLook(page, "demo-sign-in");
    await page
      .getByRole("button", { name: /Authority/ })
      .first()
      .click();
    const signedIn = page.getByRole("group", { name: "Signed in" });
    await expect(signedIn).toContainText("Authority");
    await expectAccessible(page);
    const reviewer = await page
      .getByRole("option", { name: /Reviewer/ })
      .first()
      .getAttribute("value");
    await page.getByLabel("Acting as").selectOption(reviewer);
    await expect(signedIn).toContainText("Reviewer");
    await expect(page).toHaveURL(wanted);
  } finally {
    await server.stop();
  }
});

test("a server with no ledger sends people to found one", async ({ request }) => {
  const server = await startServer({ policy: null });
  try {
    for (const path of ["/", "/sign-in"]) {
      expect((await request.get(server.url + path, { maxRedirects: 0 })).headers().location).toBe("/found");
    }
  } finally {
    await server.stop();
  }
});
