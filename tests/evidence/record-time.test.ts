import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, it } from "vitest";
import { RecordTime } from "../../components/evidence/RecordTime.tsx";

const time = "2026-03-01T09:00:00.000Z";
const shown = (record) => renderToStaticMarkup(createElement(RecordTime, { record, inUtc: true }));

it("shows a command's later clock first, and the ledger's time beside it", () => {
  expect(shown({ time, clock: "2026-04-02T10:30:00.000Z" })).toMatch(/^2 Apr 2026, 10:30.*clock.*1 Mar 2026, 09:00/);
});

it("shows one time where the two agree to the minute", () => {
  for (const clock of [undefined, "2026-03-01T09:00:04.000Z"])
    expect(shown({ time, clock })).toBe("1 Mar 2026, 09:00 UTC");
});
