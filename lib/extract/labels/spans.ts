/** Offsets in the original text, which never split a surrogate pair. For a fact, its sentence. */
export interface Match {
  label: string;
  start: number;
  end: number;
}

/** Collects what the readings of one text report, often the same place several times. */
export class Spans {
  private readonly text: string;
  private readonly byLabel = new Map<string, Match[]>();

  constructor(text: string) {
    this.text = text;
  }

  add(label: string, start: number, end: number): void {
    if (this.splitsPair(start)) start--;
    if (this.splitsPair(end)) end++;
    const list = this.byLabel.get(label);
    const last = list?.at(-1);
    if (last !== undefined && start >= last.start && start < last.end) last.end = Math.max(last.end, end);
    else if (list === undefined) this.byLabel.set(label, [{ label, start, end }]);
    else list.push({ label, start, end });
  }

  matches(): Match[] {
    const merged: Match[] = [];
    for (const list of this.byLabel.values()) {
      let last: Match | undefined;
      for (const match of list.sort(inOrder)) {
        if (last !== undefined && match.start < last.end) last.end = Math.max(last.end, match.end);
        else merged.push((last = match));
      }
    }
    return this.byLabel.size > 1 ? merged.sort(inOrder) : merged;
  }

  private splitsPair(offset: number): boolean {
    return (this.text.codePointAt(offset - 1) ?? 0) > 0xffff;
  }
}

/** By start, and the longer first. */
export function inOrder(first: Match, second: Match): number {
  return first.start - second.start || second.end - first.end;
}
