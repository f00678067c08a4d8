import type { Json } from "../../core/records/json.ts";
import type { RawSpan } from "./decode.ts";
import { toId } from "./ids.ts";
import { asName } from "./values.ts";

export const INPUT_KEYS = ["input.value", "traceloop.entity.input"];
export const OUTPUT_KEYS = ["output.value", "traceloop.entity.output", "final_result"];

/** The value of the first of these attributes that the span has. */
export function first({ attributes }: RawSpan, keys: string[]): Json | undefined {
  return keys.map((key) => attributes.get(key)).find((value) => value !== undefined && value !== null);
}

export function idOf(value: Json | undefined): string | undefined {
  const name = asName(value);
  return name && toId(name);
}
