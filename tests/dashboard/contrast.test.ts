import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { DRIFT_MODES } from "../../lib/core/records/policy.ts";

const css = readFileSync("app/globals.css", "utf8");
const TONES = ["accent", "success", "warning", "danger", "admit", "redact", "escalate", "block"];
const GROUNDS = ["canvas", "surface", "subtle", "hover", ...TONES.map((tone) => `${tone}-soft`)];

describe.each([
  ["light", 1],
  ["dark", 2],
])("the %s theme", (_theme, side) => {
  // WCAG 2.2, "relative luminance" and "contrast ratio".
  function luminance(token: string) {
    const hex = new RegExp(`--${token}: light-dark\\(#(\\w{6}), #(\\w{6})\\)`).exec(css)![side]!;
    const linear = [...Buffer.from(hex, "hex")]
      .map((byte) => byte / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * linear[0]! + 0.7152 * linear[1]! + 0.0722 * linear[2]!;
  }

  function pairsBelow(least: number, marks: string[], grounds: string[]) {
    return marks.flatMap((mark) =>
      grounds.flatMap((ground) => {
        const both = [luminance(mark) + 0.05, luminance(ground) + 0.05];
        const ratio = Math.max(...both) / Math.min(...both);
        return ratio >= least ? [] : `${mark} on ${ground}: ${ratio.toFixed(2)}`;
      }),
    );
  }

  test("any text colour can be read on any background", () => {
    expect(pairsBelow(4.5, ["ink", "muted", "faint", ...TONES], GROUNDS)).toEqual([]);
    expect(pairsBelow(4.5, ["on-accent"], ["accent"])).toEqual([]);
  });

  test("chart marks and the edge of a field stand out from a card", () => {
    expect(pairsBelow(3, ["field", ...DRIFT_MODES.map((mode) => `drift-${mode}`)], ["surface"])).toEqual([]);
  });
});
