import { execFileSync } from "node:child_process";
import { resolve } from "node:path";

/** The tests run the built product. With HOLDFAST_DEV=1, pages are compiled as they are asked for instead. */
export default function build(): void {
  const parts = process.env.HOLDFAST_DEV === "1" ? ["cli", "verifier"] : ["cli", "verifier", "dashboard"];
  execFileSync(process.execPath, [resolve(import.meta.dirname, "../../scripts/build.mjs"), ...parts], {
    stdio: "inherit",
  });
}
