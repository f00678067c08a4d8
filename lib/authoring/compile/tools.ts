import { HoldfastError } from "../../core/records/errors.ts";
import { isJsonObject, type JsonObject } from "../../core/records/json.ts";
import type { ToolMap } from "../../core/records/policy.ts";

export type PathVerb = "read" | "write" | "delete";

export interface Tool {
  name: string;
  /** The words of its name: `sendEmail` and `mail.send_email` both hold "send" and "email". */
  words: string[];
  map: ToolMap;
  numbers: string[];
  /** It writes files, but on another machine, such as a code host's. */
  remote: boolean;
}

interface Argument {
  name: string;
  schema: JsonObject;
}

const MAX_TOOLS = 1000;
const PATH = /(?:^| )(?:path|file|filename|filepath|dir|directory|directorie|folder)$|^file name$/;
const ORIGIN = /^(?:source|src|from|old)(?: |$)/;
const DESTINATION = /^(?:destination|dest|dst|target|to|new|output)(?: |$)/;
const READS = /\b(?:read|list|get|search|find|grep|glob|view|show|stat|tree|cat|info|upload)\b/;
const WRITES = /\b(?:write|edit|create|update|append|patch|replace|save|mkdir|insert|put|set|download)\b/;
const DELETES = /\b(?:delete|remove|rm|unlink|trash|rmdir)\b/;

/** Reads the result of an MCP `tools/list`: the whole response, its `result`, or the bare list. */
export function toolsOf(listing: unknown): Tool[] {
  const result = isJsonObject(listing) && isJsonObject(listing.result) ? listing.result : listing;
  const list = isJsonObject(result) ? result.tools : result;
  if (!Array.isArray(list)) throw invalid('it has no "tools" list; give the result of an MCP tools/list request');
  if (isJsonObject(result) && result.nextCursor)
    throw invalid('it is one page of several; join the pages and drop "nextCursor"');
  if (list.length > MAX_TOOLS) throw invalid("it has more than 1,000 tools");
  const names = new Set<string>();
  return list.map((tool: unknown, place): Tool => {
    if (!isJsonObject(tool) || typeof tool.name !== "string" || !/^[\w.:@/-]{1,128}$/.test(tool.name)) {
      throw invalid(`tool ${place + 1} needs a name of letters, digits and _ . - : @ /`);
    }
    if (names.has(tool.name)) throw invalid(`${tool.name} is listed twice`);
    names.add(tool.name);
    return toolOf(tool.name, tool);
  });
}

export function wordsOfName(name: string): string[] {
  const words =
    name
      .replace(/([a-z])([A-Z])/g, "$1 $2")
      .toLowerCase()
      .match(/[a-z0-9]+/g) ?? [];
  return words.map((word) => word.replace(/(?<=..[^s])s$/, ""));
}

function toolOf(name: string, tool: JsonObject): Tool {
  const words = wordsOfName(name);
  const map: ToolMap = {};
  const found = argumentsOf(tool.inputSchema, "", 3);
  for (const argument of found)
    for (const verb of verbsOf(words.join(" "), argument)) (map[verb] ??= []).push(argument.name);
  const numbers = found.filter(
    ({ name, schema }) => /^[A-Za-z_]\w*$/.test(name) && ["number", "integer"].includes(String(schema.type)),
  );
  // Hints come from the server, so they are believed only where they make the draft stricter.
  const worldly = isJsonObject(tool.annotations) && tool.annotations.openWorldHint === true;
  const hosted = found.some(({ name }) =>
    /^(?:owner|repo|repository|bucket|host|channel|recipient|project_id)$/.test(name),
  );

  return {
    name,
    words,
    map,
    numbers: numbers.map((argument) => argument.name),
    remote: map.write !== undefined && (worldly || hosted),
  };
}

function argumentsOf(schema: unknown, prefix: string, depth: number): Argument[] {
  const shape = isJsonObject(schema) && isJsonObject(schema.items) ? schema.items : schema;
  if (depth === 0 || !isJsonObject(shape) || !isJsonObject(shape.properties)) return [];
  return Object.entries(shape.properties).flatMap(([key, property]): Argument[] => {
    const nested = argumentsOf(property, `${prefix}${key}.`, depth - 1);
    return nested.length > 0 ? nested : [{ name: prefix + key, schema: isJsonObject(property) ? property : {} }];
  });
}

function verbsOf(tool: string, { name, schema }: Argument): (keyof ToolMap)[] {
  if (["number", "integer", "boolean"].includes(String(schema.type)) || schema.enum) return [];
  const argument = wordsOfName(name.split(".").at(-1) ?? "").join(" ");
  if (/(?:^| )(?:url|uri|endpoint|href)$/.test(argument) || schema.format === "uri") return ["fetch"];
  if (/^(?:shell )?(?:command|cmd)(?: line)?$/.test(argument)) return ["run"];
  const moves = /\b(?:move|rename|mv)\b/.test(tool);
  if (moves || /\b(?:copy|cp)\b/.test(tool)) {
    const isPath = PATH.test(argument) || PATH.test(tool);
    if (isPath && DESTINATION.test(argument)) return ["write"];
    if (PATH.test(argument) || (isPath && ORIGIN.test(argument))) return moves ? ["read", "delete"] : ["read"];
  }
  if (!PATH.test(argument)) return [];
  if (/^work(?:ing)? dir/.test(argument)) return ["read"];
  if (DELETES.test(tool)) return ["delete"];
  if (WRITES.test(tool) || DESTINATION.test(argument)) return ["write"];
  // A tool whose name does not say what it does to a path is taken to do everything.
  return READS.test(tool) ? ["read"] : (["read", "write", "delete"] satisfies PathVerb[]);
}

function invalid(cause: string): HoldfastError {
  return new HoldfastError("invalid", `The tool list cannot be used: ${cause}.`);
}
