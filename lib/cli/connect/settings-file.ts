import { existsSync } from "node:fs";
import { parseStrictJson } from "../../core/crypto/strict-json.ts";
import { HoldfastError, messageOf } from "../../core/records/errors.ts";
import { isJsonObject, type JsonObject } from "../../core/records/json.ts";
import { readTextFile } from "../../importers/text.ts";

/** A settings file after `edit`, and its new text, indented as it was. Nothing is written. */
export async function readSettings(
  file: string,
  edit: (settings: JsonObject) => JsonObject = (settings): JsonObject => settings,
): Promise<{ text: string; before: JsonObject; settings: JsonObject }> {
  const before = existsSync(file) ? await readTextFile(file) : "";
  try {
    const parsed = before.trim() === "" ? {} : parseStrictJson(before);
    if (!isJsonObject(parsed)) throw new HoldfastError("invalid", "It does not hold a JSON object.");
    const settings = edit(parsed);
    return {
      before: parsed,
      settings,
      text: `${JSON.stringify(settings, null, /^[ \t]+(?=")/m.exec(before)?.[0] ?? 2)}\n`,
    };
  } catch (error) {
    const expected = "Settings are one JSON object, with no comments, trailing commas or text around it.";
    throw new HoldfastError("invalid", `${file} was left as it is. ${messageOf(error)} ${expected}`);
  }
}
