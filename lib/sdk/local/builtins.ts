// For the files that the SDK's entry imports, since it also runs where there is no file system.
export const fs = globalThis.process?.getBuiltinModule?.("node:fs");
export const os = globalThis.process?.getBuiltinModule?.("node:os");
export const path = globalThis.process?.getBuiltinModule?.("node:path");

/** Nothing else here may be used unless this holds. */
export const hasFileSystem: boolean = fs !== undefined;

/** Undefined if there is no such file or folder. */
export function ifPresent<Found>(read: () => Found): Found | undefined {
  try {
    return read();
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return undefined;
    throw error;
  }
}
