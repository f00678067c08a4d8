import { buffer } from "node:stream/consumers";
import { decodeText } from "../core/records/text.ts";

/** `-` reads the reference from standard input, which keeps it out of the shell's history and the list of processes. */
export async function readSubject(given: string): Promise<string> {
  return given === "-" ? decodeText(await buffer(process.stdin)).trim() : given;
}
