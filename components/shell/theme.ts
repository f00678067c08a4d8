export type Theme = "system" | "light" | "dark";

/** A cookie, because the server then sends the right theme at once and nothing flashes. */
export const THEME_COOKIE = "holdfast-theme";

export function themeOf(value: string | undefined): Theme {
  return value === "light" || value === "dark" ? value : "system";
}
