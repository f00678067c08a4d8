import { isMap, isScalar, isSeq, parseDocument, stringify, type ParsedNode, type YAMLMap, type YAMLSeq } from "yaml";
import { canonicalJson } from "../../core/crypto/canonical.ts";
import { isJsonObject, own, type Json, type JsonObject } from "../../core/records/json.ts";
import { mergePatchBetween } from "../../core/records/merge-patch.ts";
import type { Policy } from "../../core/records/policy.ts";
import { parseYamlWithPlaces } from "./places.ts";

// The library cannot write a document back as it was: it would unwrap every long list. So the text itself is spliced.

type Collection = YAMLMap.Parsed | YAMLSeq.Parsed;
type Span = [from: number, to: number];

const WRITING = { lineWidth: 0, blockQuote: false, doubleQuotedAsJSON: true, aliasDuplicateObjects: false };

function inline(value: Json): string {
  const list = stringify([value], { ...WRITING, collectionStyle: "flow", flowCollectionPadding: false });
  return list.trim().slice(1, -1).trim();
}

function spliced(text: string, [from, to]: Span, by: string = ""): string {
  return text.slice(0, from) + by + text.slice(to);
}

/** Where a node's own text ends, before any comment or blank line that follows. */
function endOf(node: ParsedNode): number {
  return (isMap(node) || isSeq(node)) && !node.flow ? spansOf(node).at(-1)![1] : node.range[1];
}

function spansOf(node: Collection): Span[] {
  if (isSeq(node)) return node.items.map((item) => [item.range[0], endOf(item)]);
  return node.items.map(({ key, value }) => [key.range[0], endOf(value ?? key)]);
}

/** The whole lines on which a span lies. */
function linesOf(text: string, [from, to]: Span): Span {
  return [text.slice(0, from).lastIndexOf("\n") + 1, text.indexOf("\n", to - 1) + 1];
}

function without(text: string, node: Collection, at: number): string {
  const spans = spansOf(node);
  const [span, next] = [spans[at]!, spans[at + 1]];
  if (!node.flow) return spliced(text, linesOf(text, span));
  return spliced(text, next ? [span[0], next[0]] : [spans[at - 1]![1], span[1]]);
}

/** `more` is a mapping or a list of one. */
function extended(text: string, node: Collection, more: JsonObject | Json[]): string {
  const last = spansOf(node).at(-1)!;
  if (node.flow) return spliced(text, [last[1], last[1]], `, ${inline(more).slice(1, -1).trim()}`);
  const indent = " ".repeat(node.range[0] - linesOf(text, [node.range[0], 0])[0]);
  const [, end] = linesOf(text, last);
  return spliced(text, [end, end], stringify(more, WRITING).replace(/^(?=.)/gm, indent));
}

/** Makes the first change that brings a node nearer to `wanted`. */
function changeOne(text: string, node: ParsedNode, { now, wanted }: Record<"now" | "wanted", Json>): string {
  if (isMap(node) && node.items.length > 0 && isJsonObject(now) && isJsonObject(wanted)) {
    // What is to go comes last, so that the mapping is not left empty on the way.
    const changed = Object.keys(mergePatchBetween(now, wanted));
    const key = changed.find((name) => own(wanted, name) !== undefined) ?? changed[0]!;
    const at = node.items.findIndex((pair) => isScalar(pair.key) && pair.key.value === key);
    const [value, member] = [node.items[at]?.value, own(wanted, key)];
    if (member !== undefined && !value) return extended(text, node, { [key]: member });
    if (member !== undefined) return changeOne(text, value!, { now: own(now, key)!, wanted: member });
    if (at >= 0 && node.items.length > 1) return without(text, node, at);
  }
  if (isSeq(node) && node.items.length > 0 && Array.isArray(now) && Array.isArray(wanted)) {
    const [has, needs] = [now, wanted].map((list) => list.map((item) => canonicalJson(item))) as [string[], string[]];
    const [missing, extra] = [
      needs.findIndex((item) => !has.includes(item)),
      has.findIndex((item) => !needs.includes(item)),
    ];
    if (missing >= 0) return extended(text, node, [wanted[missing]!]);
    if (extra >= 0 && has.length > 1) return without(text, node, extra);
  }
  // A block list may stand as far left as its key, which a value in brackets may not.
  const shift = isSeq(node) && !node.flow ? "  " : "";
  const lineEnd = text[endOf(node) - 1] === "\n" ? "\n" : "";
  return spliced(text, [node.range[0], endOf(node)], shift + inline(wanted) + lineEnd);
}

/**
 * A policy's YAML changed to read as `wanted`, with all else as it was. It is read again after each change, so an alias
 * that must no longer follow its anchor is written out. Undefined if that fails, as when an anchor in use has to go.
 */
export function rewritePolicyText(original: string, wanted: Policy): string | undefined {
  let text = original.replace(/\r\n?/g, "\n").replace(/\n?$/, "\n");
  const seen = new Set<string>();
  for (;;) {
    const now = parseYamlWithPlaces(text).value as Json | undefined;
    if (!isJsonObject(now)) return undefined;
    const state = canonicalJson(now);
    if (state === canonicalJson(wanted)) return text;
    if (seen.has(state)) return undefined;
    seen.add(state);
    const { contents } = parseDocument(text, { schema: "core", stringKeys: true });
    text = changeOne(text, contents!, { now, wanted: wanted as JsonObject });
  }
}
