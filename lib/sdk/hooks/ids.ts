import { ID_PATTERN } from "../../core/records/names.ts";
import { shortHash } from "../local/evidence.ts";

/** `PREFIX.NAME`, made a valid id if it is not one. */
export function idFrom(prefix: string, name: string): string {
  const id = `${prefix}.${name}`;
  return ID_PATTERN.test(id) ? id : `${id.replace(/[^\w.:@-]/g, "-").slice(0, 100)}-${shortHash(id)}`;
}

/** Unique within a trajectory, which is all that an id needs. */
export function newId(type: string): string {
  return `${type}-${Date.now().toString(36)}${Math.random().toString(36).slice(2, 10)}`;
}
