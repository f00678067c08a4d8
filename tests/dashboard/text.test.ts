import { createElement } from "react";
import { renderToStaticMarkup } from "react-dom/server";
import { expect, test } from "vitest";
import { AgentText } from "../../components/ui/AgentText.tsx";
import { formatRelative, formatTime } from "../../components/ui/format-time.ts";
import { shortHash } from "../../components/ui/format.ts";
import { cutText, textPieces } from "../../components/ui/text-pieces.ts";

test.each([
  ["\u202e", "U+202E"],
  ["\u2066\u200b", "U+2066 U+200B"],
  ["\0", "U+0000"],
  ["\u001b", "U+001B"],
  ["\r", "U+000D"],
  ["\u200d", "U+200D"],
  ["\u3164", "U+3164"],
  ["\u{e0041}", "U+E0041"],
  ["\ud800", "U+D800"],
])("shows the invisible %j as %s", (hidden, codes) => {
  expect(textPieces(`a${hidden}b`)).toEqual([
    { kind: "text", text: "a" },
    { kind: "hidden", codes },
    { kind: "text", text: "b" },
  ]);
});

test.each(["a\tb\r\nc\n", "שלום 世界", "👩🏽\u200d💻 ❤\ufe0f", "[redacted:] [other:x]"])("leaves %j as it is", (text) => {
  expect(textPieces(text)).toEqual([{ kind: "text", text }]);
});

test("tells redactions from masks", () => {
  expect(textPieces("[redacted:api-key][masked:born]")).toEqual([
    { kind: "redacted", label: "api-key" },
    { kind: "masked", label: "born" },
  ]);
});

test("cuts inside neither a marker nor a character", () => {
  expect(cutText("ab[masked:born] and more", 5)).toBe("ab[masked:born]");
  expect(cutText("ab😀cd", 3)).toBe("ab😀");
  expect(cutText("ab[ordinary]", 5)).toBe("ab[or");
});

test("renders markup as text, and only the start of a huge message", () => {
  const html = renderToStaticMarkup(createElement(AgentText, { text: `<img src=x>${"a".repeat(5_000_000)}` }));
  expect(html).toContain("&lt;img src=x&gt;");
  expect(html).toContain("4,998,811 characters left");
  expect(html.length).toBeLessThan(2500);
});

test("shortens a hash, and keeps a key's kind", () => {
  expect(shortHash(`9f2c41ab${"0".repeat(52)}07de`)).toBe("9f2c41ab…07de");
  expect(shortHash(`ed25519:ABCDEFGH${"x".repeat(31)}WXYZ`)).toBe("ed25519:ABCDEFGH…WXYZ");
  expect(shortHash("short")).toBe("short");
});

test("a time names its zone", () => {
  const time = new Date("2026-03-01T00:05:09Z");
  expect(formatTime(time, "full", "UTC")).toBe("1 Mar 2026, 00:05:09 UTC");
  expect(formatTime(time, "minute", "Asia/Kolkata")).toBe("1 Mar 2026, 05:35 GMT+5:30");
  expect(formatTime(time, "date", "America/New_York")).toBe("28 Feb 2026 EST");
  expect([10_000, 3 * 3_600_000, -7 * 86_400_000].map((age) => formatRelative(time, time.getTime() + age))).toEqual([
    "just now",
    "3 hours ago",
    "in 7 days",
  ]);
});
