import { expect, test } from "vitest";
import { linesWrittenBy, patchInLink, readEdit, textWith } from "../../components/motions/amendment-draft.ts";
import { fitTitle } from "../../components/motions/titles.ts";
import { withReinstatedAgents } from "../../lib/authoring/edits.ts";
import { POLICY } from "../support/ledger.ts";

test("an untouched editor makes no patch, and an edited one makes the smallest", () => {
  expect(readEdit(POLICY, textWith(POLICY, {}))).toEqual({ problems: [], patch: {} });
  const patch = { name: "other", rules: { migrations: null } };
  expect(readEdit(POLICY, textWith(POLICY, patch).replaceAll("\n", "\r\n"))).toEqual({ problems: [], patch });
});

test("a problem and a pre-filled change both name their line", () => {
  const patch = { agents: { worker: { role: "nobody" } } };
  const line = textWith(POLICY, patch).split("\n").indexOf("    role: nobody") + 1;
  expect(readEdit(POLICY, textWith(POLICY, patch)).problems).toMatchObject([{ line }]);
  expect(linesWrittenBy(POLICY, patch)).toEqual([line]);
});

test("an emptied editor is a problem, since nobody could vote again", () => {
  expect(readEdit(POLICY, "").problems).toMatchObject([{ path: ["authorities"] }]);
});

test("naming an agent keeps the edit's own word on it", () => {
  expect(withReinstatedAgents({ agents: { a: null } }, ["a", "b"])).toEqual({ agents: { a: null, b: {} } });
});

test.each(["{", "[1]", '{"a":1,"a":2}'])("the link's patch %s is refused", (text) => {
  expect(patchInLink(text)).toEqual({ patch: {}, problem: expect.any(String) });
});

test.each(["😀".repeat(150), `${"a".repeat(190)}[masked:${"b".repeat(40)}]`])("a long title is cut to fit", (title) => {
  expect(fitTitle(title).length).toBeLessThanOrEqual(200);
  expect(fitTitle(title).isWellFormed()).toBe(true);
});
