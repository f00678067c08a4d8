import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { HoldfastError } from "../../../core/records/errors.ts";
import { findProgram } from "../availability.ts";
import { NO_ENVIRONMENT } from "../environment.ts";
import type { Layer } from "../sandbox.ts";
import { type BytePath, childOf, fileAt } from "./disk.ts";

const LIST_VISIBLE = 'for path; do if [ -e "$path" ]; then echo "${path##*-}"; fi; done';

/**
 * Which of these folders the command removed and made again. The kernel notes that in an extended attribute, which
 * Node cannot read. So the layer is laid over a probe in each folder, and a replaced folder hides its probe.
 */
export function replacedFolders({ folder: project, upper }: Layer, folders: BytePath[]): Set<BytePath> {
  if (folders.length === 0) return new Set();
  const probes = `${upper}.probes`;
  const name = `probe-${process.getBuiltinModule("node:crypto").randomUUID()}`;
  // The top cannot be replaced, so its probe shows that the test works.
  const paths = ["", ...folders].map((folder, place) => {
    mkdirSync(fileAt(probes, folder), { recursive: true });
    const path = childOf(folder, `${name}-${place}`);
    writeFileSync(fileAt(probes, path), "");
    return `./${path}\0`;
  });
  const overlay = ["--overlay-src", probes, "--overlay-src", upper, "--ro-overlay", probes, "--chdir", probes];
  const command = ["xargs", "-0", "/bin/sh", "-c", LIST_VISIBLE, "sh"];
  const bubblewrap = findProgram("bwrap", [project]) ?? "/usr/bin/bwrap";
  const { status, stdout, stderr } = spawnSync(
    bubblewrap,
    ["--unshare-user", "--ro-bind", "/", "/", ...overlay, ...command],
    {
      input: Buffer.from(paths.join(""), "latin1"),
      env: { ...NO_ENVIRONMENT, PATH: "/usr/bin:/bin:/run/current-system/sw/bin" },
      encoding: "utf8",
      maxBuffer: Infinity,
    },
  );
  const visible = new Set(status === 0 ? stdout.trim().split("\n") : []);
  if (!visible.has("0")) throw new HoldfastError("unavailable", `bwrap could not open the layer. ${stderr ?? ""}`);
  return new Set(folders.filter((_, place) => !visible.has(String(place + 1))));
}
