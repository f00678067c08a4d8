/** After this long the hook gives up and denies. */
export const DEFAULT_SECONDS = 20;
export const MAX_SECONDS = 50;

/** The same for the events that only tell of the conversation. Codex gives its last hook three seconds at most. */
export const NOTE_SECONDS = new Map([
  ["UserPromptSubmit", 8],
  ["SessionEnd", 2.5],
]);

/** After this long the client would give up on the hook and let the call through, so it must never come first. */
export const CLIENT_SECONDS = 120;
