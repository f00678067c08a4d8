import { expect, test } from "vitest";
import { readFileContent } from "../../lib/importers/read-file.ts";
import { agent, request, span } from "./spans.ts";

const step = (trajectory, id, action = { type: "task", goal: "Go." }) => ({ id, agent: "a", trajectory, action });
const lines = (...values) => values.map((value) => JSON.stringify(value)).join("\n");
const SAY = { type: "message", to: "user", content: "Hi." };

test("steps read alike as lines and as an array, sorted into trajectories", () => {
  const steps = [step("x", "1"), step("y", "1"), step("x", "2", SAY), step("x", "1")];
  const expected = [[steps[0], steps[2]], [steps[1]]];
  expect(readFileContent(lines(...steps)).trajectories).toEqual(expected);
  expect(readFileContent(JSON.stringify(steps, null, 2)).trajectories).toEqual(expected);
});

test("nulls and a gate's state token are left out, and a numeric time is kept", () => {
  const logged = { ...step("x", "1", { type: "task", goal: "Go.", scope: null }), grant: null, state: "s", time: 17 };
  expect(readFileContent(lines(logged)).trajectories).toEqual([[{ ...step("x", "1"), time: "17" }]]);
});

test("a trajectory that reads memory comes after the one that wrote it", () => {
  const write = step("writer", "2", { type: "memory.write", key: "k", content: "v" });
  const text = lines(
    step("reader", "1"),
    step("writer", "1"),
    write,
    step("reader", "2", { type: "memory.read", key: "k" }),
  );
  expect(readFileContent(text).trajectories.map(([first]) => first.trajectory)).toEqual(["writer", "reader"]);
});

test("OTLP reads as one request, an array of them and a collector's lines", () => {
  const requests = [request([span(2, 1, [1, 2])]), request([span(1, 0, [0, 3], agent("a"))])];
  const { spans } = readFileContent(lines(...requests));
  expect(spans.map(({ kind }) => kind)).toEqual(["other", "agent"]);
  expect(readFileContent(JSON.stringify(requests)).spans).toEqual(spans);
});

test.each([
  [lines(step("x", "1"), { ...step("x", "2"), agent: undefined }), "line 2: The field agent is missing."],
  [
    lines(step("x", "1"), step("x", "1", SAY)),
    "line 2: An earlier, different step of this trajectory has the same id.",
  ],
  [lines([step("x", "1"), 7]), "item 2 of the list on line 1: It is no step"],
  ['{"resourceSpans":7}', '"resourceSpans" must be a list of objects'],
  [lines(request([{ name: "no ids" }])), "1 of its spans have no valid traceId or spanId"],
  ["{}", "It is no step"],
  [" \n", "it is empty"],
])("a fault is refused with its place (%#)", (text, message) => {
  expect(() => readFileContent(text)).toThrow(message);
});
