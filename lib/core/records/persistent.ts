// Collections that are never changed in place. A changed copy costs O(log n) and shares all else with its original,
// so a fold may keep every state that it has passed through.

/** A node of an AVL tree. */
interface Node<Value> {
  key: string;
  value: Value;
  left: Tree<Value>;
  right: Tree<Value>;
  height: number;
}
type Tree<Value> = Node<Value> | undefined;

/** Shorter keys first, so that `m9` comes before `m10`. */
function isBefore(key: string, other: string): boolean {
  return key.length === other.length ? key < other : key.length < other.length;
}

function heightOf(tree: Tree<unknown>): number {
  return tree?.height ?? 0;
}

function joined<Value>(
  left: Tree<Value>,
  { key, value }: { key: string; value: Value },
  right: Tree<Value>,
): Node<Value> {
  return { key, value, left, right, height: 1 + Math.max(heightOf(left), heightOf(right)) };
}

/** The two sides may differ in height by up to two. */
function balanced<Value>(left: Tree<Value>, entry: Node<Value>, right: Tree<Value>): Node<Value> {
  if (left && left.height > heightOf(right) + 1) {
    const inner = left.right;
    if (!inner || inner.height <= heightOf(left.left)) return joined(left.left, left, joined(inner, entry, right));
    return joined(joined(left.left, left, inner.left), inner, joined(inner.right, entry, right));
  }
  if (right && right.height > heightOf(left) + 1) {
    const inner = right.left;
    if (!inner || inner.height <= heightOf(right.right)) return joined(joined(left, entry, inner), right, right.right);
    return joined(joined(left, entry, inner.left), inner, joined(inner.right, right, right.right));
  }
  return joined(left, entry, right);
}

function inserted<Value>(tree: Tree<Value>, key: string, value: Value): Node<Value> {
  if (!tree || tree.key === key) return joined(tree?.left, { key, value }, tree?.right);
  return isBefore(key, tree.key)
    ? balanced(inserted(tree.left, key, value), tree, tree.right)
    : balanced(tree.left, tree, inserted(tree.right, key, value));
}

function removed<Value>(tree: Tree<Value>, key: string): Tree<Value> {
  if (!tree) return undefined;
  if (tree.key !== key) {
    return isBefore(key, tree.key)
      ? balanced(removed(tree.left, key), tree, tree.right)
      : balanced(tree.left, tree, removed(tree.right, key));
  }
  if (!tree.right) return tree.left;
  let next = tree.right;
  while (next.left) next = next.left;
  return balanced(tree.left, next, removed(tree.right, next.key));
}

/** It is walked in the order of its keys: by length, then by code unit. */
export class PersistentMap<Value> implements ReadonlyMap<string, Value> {
  readonly size: number;
  readonly #root: Tree<Value>;

  private constructor(root: Tree<Value>, size: number) {
    this.#root = root;
    this.size = size;
  }

  static empty<Value>(): PersistentMap<Value> {
    return new PersistentMap<Value>(undefined, 0);
  }

  #find(key: string): Tree<Value> {
    let node = this.#root;
    while (node && node.key !== key) node = isBefore(key, node.key) ? node.left : node.right;
    return node;
  }

  get(key: string): Value | undefined {
    return this.#find(key)?.value;
  }

  has(key: string): boolean {
    return this.#find(key) !== undefined;
  }

  with(key: string, value: Value): PersistentMap<Value> {
    return new PersistentMap(inserted(this.#root, key, value), this.size + (this.has(key) ? 0 : 1));
  }

  without(key: string): PersistentMap<Value> {
    return this.has(key) ? new PersistentMap(removed(this.#root, key), this.size - 1) : this;
  }

  *entries(): MapIterator<[string, Value]> {
    const above: Node<Value>[] = [];
    let node = this.#root;
    while (node || above.length > 0) {
      for (; node; node = node.left) above.push(node);
      const { key, value, right } = above.pop()!;
      yield [key, value];
      node = right;
    }
  }

  *keys(): MapIterator<string> {
    for (const [key] of this) yield key;
  }

  *values(): MapIterator<Value> {
    for (const [, value] of this) yield value;
  }

  forEach(visit: (value: Value, key: string, map: ReadonlyMap<string, Value>) => void): void {
    for (const [key, value] of this) visit(value, key, this);
  }

  [Symbol.iterator](): MapIterator<[string, Value]> {
    return this.entries();
  }
}

export class PersistentSet implements Iterable<string> {
  static readonly empty = new PersistentSet(PersistentMap.empty());
  readonly #members: PersistentMap<true>;

  private constructor(members: PersistentMap<true>) {
    this.#members = members;
  }

  get size(): number {
    return this.#members.size;
  }

  has(member: string): boolean {
    return this.#members.has(member);
  }

  with(member: string): PersistentSet {
    return this.has(member) ? this : new PersistentSet(this.#members.with(member, true));
  }

  without(member: string): PersistentSet {
    return this.has(member) ? new PersistentSet(this.#members.without(member)) : this;
  }

  [Symbol.iterator](): Iterator<string> {
    return this.#members.keys();
  }
}
