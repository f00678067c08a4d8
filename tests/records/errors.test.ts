import { expect, it } from "vitest";
import { messageOf } from "../../lib/core/records/errors.ts";

it.each([
  [new Error("It broke."), "It broke."],
  ["It broke.", "It broke."],
  [{ message: "It broke." }, "It broke."],
  [{ name: "ExitStatus", code: 3, content: "secret" }, "ExitStatus 3"],
  [new AggregateError([new Error("One."), new Error("Two.")]), "One.; Two."],
  [Object.create(null), "a failure that gave no reason"],
])("puts whatever was thrown into words (%#)", (thrown, words) => {
  expect(messageOf(thrown)).toBe(words);
});
