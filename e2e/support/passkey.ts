import type { Browser, Page } from "@playwright/test";

export interface Device {
  page: Page;
  /** Whether its owner passes the fingerprint or PIN check. */
  setVerified: (isUserVerified: boolean) => Promise<unknown>;
}

/** Gives a page one of Chromium's virtual authenticators, which keeps passkeys and signs without a prompt. */
export async function withAuthenticator(page: Page): Promise<Device> {
  const session = await page.context().newCDPSession(page);
  await session.send("WebAuthn.enable");
  const { authenticatorId } = await session.send("WebAuthn.addVirtualAuthenticator", {
    options: {
      protocol: "ctap2",
      transport: "internal",
      hasResidentKey: true,
      hasUserVerification: true,
      isUserVerified: true,
    },
  });
  return {
    page,
    setVerified: (isUserVerified) => session.send("WebAuthn.setUserVerified", { authenticatorId, isUserVerified }),
  };
}

/** Somebody's own device: its own cookies and its own passkeys. Close `page.context()` when done. */
export async function newDevice(browser: Browser): Promise<Device> {
  return withAuthenticator(await (await browser.newContext()).newPage());
}
