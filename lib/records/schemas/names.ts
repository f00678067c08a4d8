import { z } from "zod";
import { DURATION_PATTERN, ID_PATTERN } from "../names.ts";

export const idSchema = z
  .string()
  .regex(ID_PATTERN, "must be an id: a letter or digit, then up to 127 letters, digits or . _ : @ -")
  .describe("An id.");

export const durationSchema = z
  .string()
  .regex(DURATION_PATTERN, "must be a duration such as 90s, 30m, 2h or 7d")
  .describe("A duration such as 90s, 30m, 2h or 7d.");

export const hashSchema = z
  .string()
  .regex(/^[0-9a-f]{64}$/, "must be 64 lower-case hex digits")
  .describe("A SHA-256 hash in lower-case hex.");
