// A file that is left with nothing in it is as good as deleted, and is listed so.
import { type Argument, exactText, type Stream } from "./argument.ts";
import { resolve, touch } from "./paths.ts";
import type { Site } from "./shell-state.ts";

export const NOTHING: Stream = { text: "" };

export function isNullDevice(path: Argument): boolean {
  return exactText(path) === "/dev/null";
}

export function isBlank(stream: Stream | undefined): boolean {
  return stream !== undefined && "text" in stream && stream.text.trim() === "";
}

export function emptied(path: Argument, site: Site): void {
  if (!/^\/dev\//.test(resolve(path, site.cwd) ?? "")) touch(site, ["delete"], path);
}

/** Does the shell's own command print nothing, or only white space? */
export function isSilent([name, ...rest]: Argument[]): boolean {
  const texts = rest.map((word: Argument): string => exactText(word) ?? "?");
  const program = exactText(name) ?? "";
  if (program === "printf") return /^(?:\s|\\[nt]|%s)*$/.test(texts.join(""));
  if (program === "echo") return /^(?:-[neE]+ ?)*(?:\s|\\[nt])*$/.test(texts.join(" "));
  return /^(?::|true|false|test|\[|sleep|cd|unset|shift|wait)$/.test(program);
}
