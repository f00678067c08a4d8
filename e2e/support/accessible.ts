import { AxeBuilder } from "@axe-core/playwright";
import { expect, type Page } from "@playwright/test";

// The browser logs every refused request, also one that the page expects and explains.
const REFUSAL = /^Failed to load resource: the server responded with a status of (400|401|403|409|429)/;

/**
 * The page as it stands has no violation that axe can find and does not scroll sideways, and it has logged no error,
 * which covers the content security policy and hydration. `allow` matches errors that the test has caused.
 */
export async function expectAccessible(
  page: Page,
  { allow, rules }: { allow?: RegExp; rules?: string[] } = {},
): Promise<void> {
  await page.locator("html[data-live]").waitFor();
  await expect(page.locator("[data-loading]")).toHaveCount(0);
  // A colour caught halfway through a transition is not the page's contrast.
  // One inside a closed <details> never ends.
  await page.waitForFunction(
    () => !document.getAnimations().some((one) => one instanceof CSSTransition && one.effect.target.checkVisibility()),
  );

  const logged = (await page.consoleMessages()).filter((message) => message.type() === "error");
  const errors = [
    ...logged.map((message) => `${message.text()} (${message.location().url})`),
    ...(await page.pageErrors()).map(String),
  ];
  expect(
    errors.filter((text) => !REFUSAL.test(text) && !allow?.test(text)),
    "errors in the console",
  ).toEqual([]);

  // No page has a frame, so axe needs no second tab. Describing the elements that pass would take most of its time.
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await (rules ? axe.withRules(rules) : axe).analyze();
  const found = violations.flatMap(({ id, nodes }) =>
    nodes.slice(0, 3).map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)}\n${failureSummary}`),
  );
  expect(found, "axe's violations").toEqual([]);

  const overflow = await page.evaluate(
    () => document.documentElement.scrollWidth - document.documentElement.clientWidth,
  );
  expect(overflow, "pixels by which the page scrolls sideways").toBeLessThanOrEqual(0);
}

/** The themes differ only in colour. */
const OF_COLOUR = ["color-contrast", "link-in-text-block"];

const LOOKS = {
  dark: { colorScheme: "dark" },
  phone: { colorScheme: "light", size: { width: 390, height: 844 } },
  light: { colorScheme: "light" },
} as const;

/** The same in both themes and at a phone's width. Outside CI, each leaves `test-results/screens/NAME-LOOK.png`. */
export async function expectAccessibleInEveryLook(
  page: Page,
  name: string,
  options: { allow?: RegExp } = {},
): Promise<void> {
  const desktop = page.viewportSize() ?? { width: 1360, height: 900 };
  for (const [look, settings] of Object.entries(LOOKS)) {
    await page.emulateMedia({ colorScheme: settings.colorScheme });
    await page.setViewportSize("size" in settings ? settings.size : desktop);
    try {
      await expectAccessible(page, { ...options, rules: look === "dark" ? OF_COLOUR : undefined });
    } finally {
      const path = `test-results/screens/${name}-${look}.png`;
      // Hiding the caret would add a style element, which the content security policy refuses.
      if (!process.env.CI) await page.screenshot({ path, fullPage: true, caret: "initial" });
    }
  }
}
