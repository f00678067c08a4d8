import { expect, onTestFinished, test, vi } from "vitest";
import { latestUrl, updateUrl } from "../../components/hooks/useUrlState.ts";

test("a change starts from the latest address, though the router has put back an earlier one", () => {
  const location = { href: "http://localhost/steps" };
  const history = { replaceState: (_state, _title, url) => (location.href = String(url)) };
  const window = Object.assign(new EventTarget(), { location, history });
  vi.stubGlobal("window", window);
  vi.useFakeTimers({ toFake: ["performance"] });
  onTestFinished(() => (vi.useRealTimers(), vi.unstubAllGlobals()));
  const seenAt = (search) => ((location.href = `http://localhost/steps${search}`), latestUrl().search);

  updateUrl({ step: "a" });
  updateUrl({ step: "b" });
  expect(seenAt("?step=a")).toBe("?step=b");
  updateUrl({ agent: "bot" });
  expect(location.href).toBe("http://localhost/steps?step=b&agent=bot");

  // A link, the Back button and a pause each mean that the address is the person's own doing.
  expect(seenAt("?step=linked")).toBe("?step=linked");
  window.dispatchEvent(new Event("popstate"));
  expect(seenAt("?step=a")).toBe("?step=a");
  updateUrl({ step: "c" });
  updateUrl({ step: "d" });
  vi.advanceTimersByTime(1000);
  expect(seenAt("?step=c")).toBe("?step=c");
});
