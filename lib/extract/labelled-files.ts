import { LRUCache } from "lru-cache";
import { covers, overlaps } from "../core/policy/glob/glob.ts";
import { freshBudget } from "../core/policy/glob/relations.ts";
import { entryFinder } from "../core/policy/map/entries.ts";
import { isSweeping } from "../core/policy/map/naming.ts";
import type { PolicyLabel } from "../core/records/policy.ts";

type EntryTest = (entry: string) => boolean;

function asInRuleMaps({ paths, except }: PolicyLabel, named: boolean): EntryTest {
  const find = entryFinder({ read: paths, except, named }, "read", true);
  const answers = new LRUCache<string, boolean>({ max: 1000, memoMethod: test });
  function test(entry: string): boolean {
    try {
      return [...find({ type: "file.read", read: [entry] }, freshBudget())].length > 0;
    } catch {
      // Too costly to find out.
      return true;
    }
  }
  return (entry) => answers.memo(entry);
}

/** The files of one definition of a label. */
export class LabelledFiles {
  readonly label: string;
  readonly isNamed: boolean;
  /** May the entry stand for one of the files? */
  readonly mayHold: EntryTest;
  /** Is a step that reads the entry taken to read one of them? */
  readonly isCarriedBy: EntryTest;
  /** Is all that is read from the entry taken for their text? Not so for a search, which shows other files too. */
  readonly isOpenedBy: EntryTest;
  readonly isExcepted: EntryTest;

  constructor(label: string, definition: PolicyLabel) {
    const { paths = [], except = [], named = false } = definition;
    this.label = label;
    this.isNamed = named;
    if (named) {
      this.isExcepted = asInRuleMaps({ paths: except }, true);
      this.mayHold = asInRuleMaps(definition, false);
      this.isOpenedBy = asInRuleMaps(definition, true);
      this.isCarriedBy = (entry): boolean => (isSweeping(entry) ? this.mayHold(entry) : this.isOpenedBy(entry));
    } else {
      this.isExcepted = (entry): boolean => except.length > 0 && covers("read", except, entry);
      this.mayHold = (entry): boolean => paths.some((path) => overlaps("read", entry, path)) && !this.isExcepted(entry);
      this.isOpenedBy = (entry): boolean =>
        this.mayHold(entry) && (!entry.endsWith("**") || covers("read", paths, entry));
      this.isCarriedBy = this.mayHold;
    }
  }
}
