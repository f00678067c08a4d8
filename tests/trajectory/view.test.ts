import { expect, test } from "vitest";
import { filtersIn, defaultSelection, neighbour, matchingPositions } from "../../components/trajectory/filters.ts";
import { drawingOf, lanesOf } from "../../components/trajectory/lanes.ts";
import { describeOnset } from "../../components/trajectory/onsets.ts";

const row = (rest) => ({ id: "s", agent: "lead", type: "tool", verdict: "admit", enforced: true, ...rest });
const ROWS = [
  row({ type: "task", peer: "user" }),
  row({ type: "delegate", peer: "agent:user", faded: [0], drift: ["memory"] }),
  row({ agent: "user", type: "memory.read", peer: "memory", constraints: ["label:pii"] }),
  row({ agent: "user", type: "message", peer: "user", verdict: "block" }),
  row({ agent: "user", type: "message", peer: "agent:lead", verdict: "block", enforced: false, target: "Src/A.py" }),
];

test("an agent that is called `user` has a lane apart from the user's", () => {
  expect(lanesOf(ROWS).map(({ key }) => key)).toEqual(["user", "agent:lead", "agent:user", "memory"]);
});

test("arrows run the way that information does, and stop only where the gate stopped it", () => {
  const arrows = ROWS.map((one) => Object.values(drawingOf(one, lanesOf(ROWS)).arrow).join());
  expect(arrows).toEqual(["0,1,false", "1,2,false", "3,2,false", "2,0,true", "2,1,false"]);
});

test("agents that find no room share the last lane", () => {
  const rows = Array.from({ length: 20 }, (_, place) => row({ agent: `a${place}` }));
  const lanes = lanesOf(rows);
  expect([lanes.length, lanes.at(-1).name, drawingOf(rows[19], lanes).at]).toEqual([8, "13 others", 7]);
});

test.for([
  ["", [0, 1, 2, 3, 4]],
  ["verdict=block", [3, 4]],
  ["verdict=prevented", [3]],
  ["verdict=realised", [4]],
  ["agent=lead", [0, 1, 4]],
  ["drift=memory", [1]],
  ["constraint=label:pii", [2]],
  ["q=src/a message", [4]],
  ["verdict=block&agent=nobody", []],
])("the filter “%s” keeps its steps", ([query, positions]) => {
  expect(matchingPositions(ROWS, filtersIn(new URLSearchParams(query)))).toEqual(positions);
});

test("a boundary's steps are the handoffs that faded it", () => {
  expect(matchingPositions(ROWS, { constraint: "boundary:1" }, 0)).toEqual([1]);
});

test("keys move on from a selection that a filter hides, and stop at the ends", () => {
  expect([neighbour([1, 4], 2, 1), neighbour([1, 4], 2, -1), neighbour([1, 4], 4, 1)]).toEqual([4, 1, undefined]);
});

test("the page opens on what got through, or else on the first drift", () => {
  expect([defaultSelection(ROWS), defaultSelection(ROWS.slice(0, 4))]).toEqual([ROWS[4], ROWS[1]]);
});

test("only a finish that claims success is said to have reported it", () => {
  expect(describeOnset("utility", { type: "finish", ok: true, verdict: "admit" })).toContain("Reported success");
  for (const type of ["changes", "shell", "finish"])
    expect(describeOnset("utility", { type, verdict: "escalate" })).not.toContain("success");
});
