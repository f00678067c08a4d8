import {
  appendFileSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";

function hasCode(error: unknown, code: string): boolean {
  return (error as NodeJS.ErrnoException).code === code;
}

/**
 * What one conversation's hook processes leave for each other: ids and state tokens, never content. They run in
 * parallel and take no lock, so each note is a small file that changes in one atomic operation.
 */
export class Notes {
  readonly #folder: string;

  constructor(folder: string) {
    this.#folder = folder;
    mkdirSync(folder, { recursive: true, mode: 0o700 });
  }

  read(name: string): string | undefined {
    try {
      return readFileSync(join(this.#folder, name), "utf8");
    } catch (error) {
      if (hasCode(error, "ENOENT")) return undefined;
      throw error;
    }
  }

  write(name: string, text: string): void {
    renameSync(this.#draft(text), join(this.#folder, name));
  }

  /** Writes a note unless it exists. Gives what it holds afterwards, so every racer learns who won. */
  claim(name: string, text: string): string | undefined {
    const held = this.read(name);
    if (held !== undefined) return held;
    const draft = this.#draft(text);
    try {
      linkSync(draft, join(this.#folder, name));
    } catch (error) {
      if (!hasCode(error, "EEXIST")) throw error;
    } finally {
      unlinkSync(draft);
    }
    return this.read(name);
  }

  /** Reads a note and removes it. Of several racers, one gets it. */
  take(name: string): string | undefined {
    const taken = `taken.${process.pid}`;
    try {
      renameSync(join(this.#folder, name), join(this.#folder, taken));
    } catch (error) {
      if (hasCode(error, "ENOENT")) return undefined;
      throw error;
    }
    const text = this.read(taken);
    this.remove(taken);
    return text;
  }

  namesWith(start: string): string[] {
    return readdirSync(this.#folder).filter((name) => name.startsWith(start));
  }

  append(name: string, words: string[]): void {
    appendFileSync(join(this.#folder, name), `${words.join(" ")}\n`);
  }

  /** The last lines that were appended, each as its words. An unfinished line is left out. */
  lines(name: string, count: number): string[][] {
    const lines = (this.read(name) ?? "").split("\n");
    return lines.slice(-count - 1, -1).map((line) => line.split(" "));
  }

  remove(name: string): void {
    try {
      unlinkSync(join(this.#folder, name));
    } catch (error) {
      if (!hasCode(error, "ENOENT")) throw error;
    }
  }

  clear(): void {
    rmSync(this.#folder, { recursive: true, force: true });
  }

  #draft(text: string): string {
    const draft = join(this.#folder, `draft.${process.pid}`);
    writeFileSync(draft, text);
    return draft;
  }
}
