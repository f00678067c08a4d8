import { z } from "zod";
import type { Scope } from "../scope.ts";
import { LIMITS, listOf, textLike, textUpTo } from "./parts.ts";

export const patternSchema = textUpTo(LIMITS.pattern);

const listenerSchema = textLike(
  /^(?:user|memory|log|agent:.+)$/,
  "must be user, memory, log, or agent: with a name or a pattern",
).max(LIMITS.pattern);

export const audienceSchema = textLike(
  /^(?:user|memory|log|(?:agent|host|tool|file):.+)$/,
  "must be user, memory, log, or agent:, host:, tool: or file: with a pattern",
)
  .max(LIMITS.pattern)
  .describe("user, memory, log, or agent:, host:, tool: or file: with a pattern.");

const patterns = listOf(patternSchema).optional();

export const scopeSchema = z
  .strictObject({
    read: patterns.describe("Paths that may be read, relative to the workspace."),
    write: patterns.describe("Paths that may be written."),
    delete: patterns.describe("Paths that may be deleted."),
    run: patterns.describe("Programs, each with a subcommand if wanted. * is any program."),
    fetch: patterns.describe("Hosts, such as docs.python.org or *.example.com."),
    call: patterns.describe("Tool names."),
    tell: listOf(listenerSchema).optional().describe("user, agent:NAME, agent:*, memory or log."),
  })
  .describe("Patterns by verb. A verb that is left out allows nothing.") satisfies z.ZodType<Scope>;
