import { createInterface } from "node:readline/promises";
import { HoldfastError } from "../core/records/errors.ts";

export async function confirm(question: string): Promise<void> {
  const terminal = createInterface({ input: process.stdin });
  process.stderr.write(`\n${question}`);
  const { value: answer = "" } = await terminal[Symbol.asyncIterator]().next();
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim()))
    throw new HoldfastError("invalid", "Nothing was signed. To sign without being asked, add --yes.");
}
