// `npm start`: installs, builds and runs `holdfast demo` with the arguments given.
import "./install.mjs";
import { run } from "./run.mjs";

run(process.execPath, ["scripts/build.mjs", "cli", "verifier", "dashboard"]);
// In this process, so that a signal reaches the server.
process.argv.splice(2, 0, "demo");
await import("../dist/cli.js");
