const SEPARATOR = /, (?:(?:and|or|nor) )?| (?:and|or|nor|and\/or) /gi;
const DETERMINERS =
  /^(?:(?:the|a|an|any|all|our|my|your|every|each|this|other|any of|all of|project's|company's|repository's) )+/i;

/** A whole phrase, in any letter case. Nothing in a sentence is skipped: that is how an exception would get lost. */
export function whole(source: string): RegExp {
  return new RegExp(`^(?:${source})$`, "i");
}

export function withoutDeterminers(phrase: string): string {
  return phrase.replace(DETERMINERS, "");
}

/** Reads "A, B or C", where a member may itself hold a separator. Every member must be understood. */
export function readList<Member>(phrase: string, read: (member: string) => Member[] | undefined): Member[] | undefined {
  const failed = new Set<string>();
  const from = (rest: string): Member[] | undefined => {
    if (failed.has(rest)) return undefined;
    const all = read(rest);
    if (all) return all;
    for (const { index, 0: separator } of [...rest.matchAll(SEPARATOR)].reverse()) {
      const first = read(rest.slice(0, index));
      const others = first && from(rest.slice(index + separator.length));
      if (first && others) return [...first, ...others];
    }
    failed.add(rest);
    return undefined;
  };
  return from(phrase);
}

/** Reads a list whose members hold no separator. */
export function readEach<Member>(phrase: string, read: (member: string) => Member[] | undefined): Member[] | undefined {
  const members = phrase.split(SEPARATOR).map((member) => read(withoutDeterminers(member)));
  return members.every((member) => member !== undefined) ? members.flat() : undefined;
}
