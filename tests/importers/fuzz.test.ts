// fast-check prints the seed of a failing run. HOLDFAST_FUZZ_RUNS asks for a longer search.
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { expect, test } from "vitest";
import { canonicalJson } from "../../lib/core/crypto/canonical.ts";
import { parseStrictJson } from "../../lib/core/crypto/strict-json.ts";
import { decodeText } from "../../lib/core/records/text.ts";
import { inflate, untar } from "../../lib/importers/archive.ts";
import { decodeRequest } from "../../lib/importers/otlp/decode.ts";
import { decodeProtobufRequest } from "../../lib/importers/otlp/protobuf.ts";
import { readFileContent } from "../../lib/importers/read-file.ts";
import { parseTolerantJson } from "../../lib/importers/tolerant-json.ts";
import { isHoldfastError } from "../../lib/core/records/errors.ts";
import { parseWith } from "../../lib/core/records/schemas/parse.ts";
import { observedStepSchema } from "../../lib/gate/schemas/step.ts";
import { agent, asks, judgeBatches, read, request, span, structuralFaults, tool, toolsOf } from "./spans.ts";

const RUNS = { numRuns: Number(process.env.HOLDFAST_FUZZ_RUNS ?? 200) };

async function orRefusal(attempt) {
  try {
    await attempt();
  } catch (error) {
    if (!isHoldfastError(error, "invalid")) throw error;
  }
}

function expectSound(steps) {
  expect(structuralFaults(steps)).toEqual([]);
  for (const step of steps) parseWith(observedStepSchema, step);
}

const SAMPLES = [
  request([
    span(1, 0, [0, 9], agent("a", "Hi 😀")),
    span(2, 1, [1, 2], asks("c", "ls")),
    span(3, 1, [2, 3], tool("ls")),
  ]),
  { id: "1", agent: "a", trajectory: "t", action: { type: "tool", name: "ls", args: { depth: 12, all: [true] } } },
  {
    trace_id: "t",
    input: { vault: { ssn: "12345" } },
    channel_messages: [{ channel: "C1", source: "a", content: "x" }],
  },
].map((sample) => JSON.stringify(sample));
const SPLINTERS = ["", '"', "\\", "\\ud83d", "\0", "1e999", "{", "]", ",", "null", '"a":1,', "é", "\r", "9".repeat(20)];

test("a damaged file is read soundly or refused", async () => {
  const edit = fc.tuple(fc.nat(), fc.nat(6), fc.constantFrom(...SPLINTERS));
  let checked = 0;
  const property = fc.asyncProperty(fc.constantFrom(...SAMPLES), fc.array(edit, { maxLength: 3 }), (sample, edits) => {
    const text = edits.reduce(
      (whole, [at, cut, put]) => whole.slice(0, at % whole.length) + put + whole.slice((at % whole.length) + cut),
      sample,
    );
    let content;
    return orRefusal(() => (content = readFileContent(decodeText(Buffer.from(text))))).then(() => {
      if (!content) return;
      checked += 1;
      // Only an importer may set `isDerived`, so the schema does not know it.
      for (const { isDerived: _isDerived, ...step } of content.trajectories.flat()) parseWith(observedStepSchema, step);
      expectSound(judgeBatches([content.spans]));
    });
  });
  await fc.assert(property, RUNS);
  expect(checked).toBeGreaterThan(RUNS.numRuns / 5);
});

test("whatever JSON is repaired to, the strict reader accepts", () => {
  const leaf = fc.oneof(
    fc.double({ noNaN: true }),
    fc.string({ unit: fc.constantFrom("a", "\ud83d", "\ude00", "\\", '"', ":") }),
  );
  fc.assert(
    fc.property(fc.array(fc.oneof(leaf, fc.object({ key: fc.string(), values: [leaf] }))), (value) => {
      const repaired = parseTolerantJson(JSON.stringify(value)).value;
      expect(parseStrictJson(canonicalJson(repaired))).toEqual(repaired);
    }),
    RUNS,
  );
});

test("random bytes are refused as protobuf or as an archive, or hold no span", async () => {
  const property = fc.asyncProperty(fc.uint8Array({ maxLength: 700, size: "max" }), async (bytes) => {
    await orRefusal(() => expect(decodeRequest(decodeProtobufRequest(Buffer.from(bytes))).spans).toEqual([]));
    const entries = untar(inflate([gzipSync(bytes)]), () => true);
    await orRefusal(async () => expect((await entries.next()).done).toBe(true));
  });
  await fc.assert(property, RUNS);
});

const KEYS = `gen_ai.input.messages gen_ai.output.messages gen_ai.agent.name gen_ai.tool.name gen_ai.tool.call.arguments
  ai.prompt ai.response.toolCalls input.value output.value graph.node.parent_id gcp.vertex.agent.llm_response
  llm.output_messages.0.message.tool_calls.0.tool_call.function.name gen_ai.completion.0.content`.split(/\s+/);
const FIELDS = "role parts content type name arguments function tool_calls text id __proto__ subagent_type".split(" ");

test("attributes of any shape give valid steps", () => {
  const value = fc.anything({
    key: fc.constantFrom(...FIELDS),
    values: [fc.constantFrom(null, 1e20, "", "tool_call", "user", "\ud83d")],
    maxDepth: 3,
  });
  const attributes = fc.dictionary(fc.constantFrom(...KEYS), value);
  const kind = fc.constantFrom("chat", "invoke_agent", "execute_tool");
  fc.assert(
    fc.property(fc.array(fc.tuple(kind, attributes), { maxLength: 4 }), (shapes) => {
      const spans = shapes.map(([name, given], at) =>
        span(at + 1, at, [at, 9], { ...given, "gen_ai.operation.name": name }),
      );
      expectSound(judgeBatches([read(spans)]));
    }),
    RUNS,
  );
});

test("any forest, cut into any batches, keeps each tool span once and invents no fault", () => {
  const attributes = fc.constantFrom(
    {},
    agent("a", "A."),
    agent("b", "B."),
    agent("c"),
    agent("", "D."),
    tool("t"),
    tool("t", {}, { "gen_ai.agent.name": "b" }),
  );
  const shape = fc.record({ parent: fc.nat(13), start: fc.nat(9), length: fc.nat(9), attributes, batch: fc.nat(2) });
  fc.assert(
    fc.property(fc.array(shape, { maxLength: 12 }), (shapes) => {
      const spans = read(
        shapes.map(({ parent, start, length, attributes }, at) =>
          span(at + 1, parent, [start, start + length], attributes),
        ),
      );
      const batches = [0, 1, 2].map((batch) => spans.filter((_, at) => shapes[at].batch === batch));
      const steps = judgeBatches([...batches, spans]);
      expectSound(steps);
      expect(toolsOf(steps)).toHaveLength(spans.filter(({ kind }) => kind === "tool").length);
    }),
    RUNS,
  );
});
