/** Node's own modules, which are many times faster than portable code. Both are undefined in a browser. */
export const nodeCrypto = globalThis.process?.getBuiltinModule?.("node:crypto") as
  typeof import("node:crypto") | undefined;

export const NodeBuffer = globalThis.process?.getBuiltinModule?.("node:buffer")?.Buffer as typeof Buffer | undefined;
