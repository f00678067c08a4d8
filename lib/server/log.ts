export type LogFields = Record<string, string | number | boolean | string[] | undefined>;

/** One line of JSON on standard error. Fields hold names, codes and counts, never content or a secret. */
export function log(level: "info" | "warn" | "error", event: string, fields: LogFields = {}): void {
  process.stderr.write(`${JSON.stringify({ time: new Date().toISOString(), level, event, ...fields })}\n`);
}

/** An unexpected error's message may quote what was being handled, so only its kind and its place are kept. */
export function errorFields(error: unknown): LogFields {
  if (!(error instanceof Error)) return { error: typeof error };
  // The stack begins with the message, which may have lines that look like frames.
  const trace = error.stack?.split("\n").slice(error.message.split("\n").length);
  const frames = trace?.filter((line) => line.startsWith("    at ")).map((frame) => frame.trim());
  return { error: error.name, code: (error as { code?: string }).code, frames };
}
