import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The files under a folder that hold any of these texts or byte strings. */
export function filesHolding(folder, ...sought) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .filter((path) => {
      try {
        const bytes = readFileSync(path);
        return sought.some((one) => bytes.includes(one));
      } catch (error) {
        // The database may have removed it meanwhile.
        if (error.code === "ENOENT") return false;
        throw error;
      }
    });
}
