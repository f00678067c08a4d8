import { DURATION_PATTERN, ID_PATTERN } from "../names.ts";
import { textLike } from "./parts.ts";

export const idSchema = textLike(
  ID_PATTERN,
  "must be an id: a letter or digit, then up to 127 letters, digits or . _ : @ -",
).describe("An id.");

export const durationSchema = textLike(DURATION_PATTERN, "must be a duration such as 90s, 30m, 2h or 7d").describe(
  "A duration such as 90s, 30m, 2h or 7d.",
);

export const hashSchema = textLike(/^[0-9a-f]{64}$/, "must be 64 lower-case hex digits").describe(
  "A SHA-256 hash in lower-case hex.",
);

export const projectSchema = textLike(
  /^[^\p{C}]{1,256}$/u,
  "must be 1 to 256 characters, none of them a control character",
);
