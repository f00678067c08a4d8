import { InvalidArgumentError, Option } from "commander";
import { shellWord } from "./output.ts";

/** `--data DIR`, for `command.addOption`. The action gets it as `options.data`. */
export function dataOption(): Option {
  return new Option("--data <dir>", "the folder that holds the ledger and its keys")
    .default(process.env.HOLDFAST_DATA || ".holdfast", "$HOLDFAST_DATA, or .holdfast")
    .argParser((folder: string): string => {
      // An unset shell variable would otherwise mean the current folder.
      if (folder === "") throw new InvalidArgumentError("Name a folder.");
      return folder;
    });
}

/** What a suggested command needs, if anything, to name this data folder. */
export function dataArgument(folder: string): string {
  return folder === ".holdfast" ? "" : ` --data ${shellWord(folder)}`;
}
