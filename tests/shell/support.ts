import { shellEffect } from "../../lib/extract/shell/effect.ts";

export const effectOf = (command, runPatterns = ["*"], cwd = undefined) => shellEffect({ command, runPatterns, cwd });

/** The non-empty lists, each joined with ", ". */
export const summary = (effect) =>
  Object.fromEntries(Object.entries(effect).flatMap(([name, list]) => (list.length ? [[name, list.join(", ")]] : [])));

/** One command a line, exactly as typed. A line cannot hold a backtick or "${". */
export const lines = (strings) =>
  strings.raw[0]
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
