import { isAlias, isMap, isScalar, isSeq, type ParsedNode, type YAMLMap } from "yaml";
import { isJsonObject } from "../../core/records/json.ts";
import type { Path, Problem } from "../../core/policy/validate/problem.ts";

export interface OffsetProblem extends Problem {
  offset: number;
}

const DEEPEST = 72;
/** How much aliases may add, in characters and values. */
const MOST_EXPANSION = 4_000_000;
const PLAIN_TAG = /^tag:yaml\.org,2002:(str|int|float|bool|null|seq|map)$/;

/** Turns YAML nodes into JSON values. The library's own way takes quadratic time over keys and aliases. */
export class ValueReader {
  readonly problems: OffsetProblem[] = [];
  /** The node that each alias stands for. */
  readonly targets = new Map<ParsedNode, ParsedNode>();
  private readonly anchors = new Map<string, { node: ParsedNode; value: unknown; size: number }>();
  private size = 0;
  private expansion = 0;

  read(node: ParsedNode | null, path: Path): unknown {
    if (node === null) return null;
    if (path.length > DEEPEST) return this.refuse(node, [], "the file is nested too deeply");
    if (isAlias(node)) return this.readAlias(node, node.source, path);
    if (node.tag !== undefined && !PLAIN_TAG.test(node.tag)) {
      return this.refuse(node, path, "starts with !, which YAML reads as a tag; put the value in quotes");
    }
    const before = this.size;
    this.size += isScalar(node) ? 8 + node.source.length : 8;
    if (node.anchor !== undefined) this.anchors.delete(node.anchor);
    const value = isMap(node)
      ? this.readMap(node, path)
      : isSeq(node)
        ? node.items.map((item: ParsedNode, at: number): unknown => this.read(item, [...path, at]))
        : node.value;
    if (node.anchor !== undefined) this.anchors.set(node.anchor, { node, value, size: this.size - before });
    return value;
  }

  private readAlias(node: ParsedNode, name: string, path: Path): unknown {
    const anchor = this.anchors.get(name);
    if (anchor === undefined) {
      return this.refuse(
        node,
        path,
        "is an alias with no finished anchor before it; put a pattern that starts with * in quotes",
      );
    }
    if (this.expansion > MOST_EXPANSION) return null;
    this.size += anchor.size;
    this.expansion += anchor.size;
    this.targets.set(node, anchor.node);
    return this.expansion > MOST_EXPANSION ? this.refuse(node, path, "the aliases expand to too much") : anchor.value;
  }

  private readMap({ items }: YAMLMap.Parsed, path: Path): unknown {
    const members = new Map<string, unknown>();
    const merged: [string, unknown][][] = [];
    for (const { key, value } of items) {
      const name = String(this.read(key, path));
      const member = this.read(value, [...path, name]);
      if (name === "<<" && isScalar(key) && key.type === "PLAIN") {
        for (const source of Array.isArray(member) ? member : [member]) {
          if (isJsonObject(source)) merged.unshift(Object.entries(source));
          else if (this.problems.length === 0) this.refuse(key, path, "only mappings can be merged with <<");
        }
      } else if (members.has(name)) this.refuse(key, [...path, name], "is a duplicate key");
      else members.set(name, member);
    }
    return Object.fromEntries([...merged.flat(), ...members]);
  }

  private refuse(node: ParsedNode, path: Path, message: string): null {
    this.problems.push({ path, message, offset: node.range[0] });
    return null;
  }
}
