export type TextPiece =
  { kind: "text"; text: string } | { kind: "redacted" | "masked"; label: string } | { kind: "hidden"; codes: string };

// Whatever draws nothing or reorders its neighbours: controls, bidi marks, zero-width and tag characters, fillers.
// Tabs and line ends are left alone, as are a joiner or a variation selector that is part of an emoji.
const HIDDEN =
  /(?![\t\n]|\r\n|(?<=\p{Emoji})\uFE0F|(?<=[\p{Extended_Pictographic}\p{Emoji_Modifier}]\uFE0F?)\u200D\p{Extended_Pictographic})[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}\uFFF9-\uFFFB]/u;
const SPECIAL = new RegExp(
  String.raw`\[(redacted|masked):([A-Za-z0-9][\w.:@-]{0,127})\]|(?:${HIDDEN.source}){1,4}`,
  "gu",
);

function codeOf(character: string): string {
  return `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`;
}

export function textPieces(text: string): TextPiece[] {
  const pieces: TextPiece[] = [];
  let end = 0;
  for (const match of text.matchAll(SPECIAL)) {
    const [whole, kind, label] = match;
    if (match.index > end) pieces.push({ kind: "text", text: text.slice(end, match.index) });
    if (label) pieces.push({ kind: kind === "masked" ? "masked" : "redacted", label });
    else pieces.push({ kind: "hidden", codes: Array.from(whole, codeOf).join(" ") });
    end = match.index + whole.length;
  }
  if (end < text.length) pieces.push({ kind: "text", text: text.slice(end) });
  return pieces;
}

/** The start of a text, with at most about `limit` characters, cut inside neither a marker nor a surrogate pair. */
export function cutText(text: string, limit: number): string {
  if (text.length <= limit) return text;
  const opening = text.lastIndexOf("[", limit - 1);
  const marker =
    opening < 0 ? null : /^\[(?:redacted|masked):[\w.:@-]{1,128}\]/.exec(text.slice(opening, opening + 140));
  if (marker && opening + marker[0].length > limit) return text.slice(0, opening + marker[0].length);
  return text.slice(0, (text.codePointAt(limit - 1) ?? 0) > 0xffff ? limit + 1 : limit);
}
