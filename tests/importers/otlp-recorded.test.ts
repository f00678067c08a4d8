import { readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readFileContent } from "../../lib/importers/read-file.ts";
import { describeWithShared, sharedPath } from "../support/shared-data.ts";
import { RECORDED_CALLS } from "./recorded-calls.ts";
import { judgeBatches, structuralFaults, toolsOf } from "./spans.ts";

const names = (calls) => calls.map((call) => call.split(" ").at(-1)).sort();

describeWithShared("data/otlp", "recorded traces", () => {
  const spansOf = (file) => readFileContent(readFileSync(sharedPath("data/otlp", file), "utf8")).spans;

  test.each(Object.entries(RECORDED_CALLS))("%s has each tool call once, under its agent", (file, calls) => {
    expect(toolsOf(judgeBatches([spansOf(file)]))).toEqual(calls);
  });

  test.each(Object.entries(RECORDED_CALLS))("%s has each call once, however it is cut up", (file, calls) => {
    const spans = spansOf(file);
    const places = fc.array(fc.nat(3), { minLength: spans.length, maxLength: spans.length });
    fc.assert(
      fc.property(places, (batchOf) => {
        const batches = [0, 1, 2, 3].map((batch) => spans.filter((_, at) => batchOf[at] === batch));
        const steps = judgeBatches([...batches, spans]);
        expect(structuralFaults(steps)).toEqual([]);
        expect(names(toolsOf(steps))).toEqual(names(calls));
      }),
      { numRuns: 300 },
    );
  });
});
