const WIDTH = 30;

interface Output {
  isTTY?: boolean;
  write: (text: string) => unknown;
}

/** A bar that redraws itself on a terminal. In a log it is a line for each tenth, and only if the work is long. */
export class ProgressBar {
  readonly #output: Output;
  #shown = -1;

  constructor(output: Output = process.stderr) {
    this.#output = output;
  }

  update(done: number, total: number): void {
    const { isTTY } = this.#output;
    if (total === 0 || (!isTTY && total < 1024 * 1024)) return;
    const step = isTTY ? 1 : 10;
    const percent = Math.floor((100 * done) / total / step) * step;
    if (percent === this.#shown) return;
    this.#shown = percent;
    const bar = `[${"#".repeat(Math.round((WIDTH * percent) / 100)).padEnd(WIDTH, "-")}] ${percent}%`;
    this.#output.write(isTTY ? `\r${bar}` : `${bar}\n`);
  }

  /** Makes room for a line of text. The next update draws the bar again. */
  clear(): void {
    if (!this.#output.isTTY || this.#shown < 0) return;
    this.#output.write("\r\x1b[K");
    this.#shown = -1;
  }
}
