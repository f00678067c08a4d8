import { createHash } from "node:crypto";
import { ID_PATTERN } from "../../core/records/names.ts";

/** A valid id for any name. Where letters had to go, a hash of the whole name keeps two names apart. */
export function toId(name: string): string {
  if (ID_PATTERN.test(name)) return name;
  const unaccented = name.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  const plain = unaccented
    .split(/[^A-Za-z0-9._:@-]+/)
    .filter(Boolean)
    .join("-")
    .replace(/^[._:@-]+/, "");
  if (ID_PATTERN.test(plain) && !/[^\0-\x7f]/.test(unaccented)) return plain;
  const hash = createHash("sha256").update(name).digest("hex").slice(0, 8);
  return `${plain.slice(0, 119) || "x"}-${hash}`;
}
