// Generates the Prisma client into lib/ledger/generated, without a network.
import { runTool } from "./run.mjs";
import { unlessFresh } from "./stamp.mjs";

await unlessFresh({ stamp: "lib/ledger/generated/.stamp", inputs: ["prisma/schema", "package-lock.json"] }, () =>
  // Prisma downloads its schema engine unless it is shown one, although generating never runs it.
  runTool("prisma", ["generate", "--schema", "prisma/schema"], {
    env: { PRISMA_SCHEMA_ENGINE_BINARY: process.execPath },
    quiet: true,
  }),
);
