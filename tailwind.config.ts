import type { Config } from "tailwindcss";

const NEUTRALS = ["canvas", "surface", "subtle", "hover", "line", "line-strong", "field", "ink", "muted", "faint"];
/** Each of these has a text colour and a `-soft` background on which that text meets WCAG AA. */
const TONES = ["accent", "success", "warning", "danger", "admit", "redact", "escalate", "block"];
const DRIFT = ["memory", "authority", "flow", "accountability", "utility"].map((mode) => `drift-${mode}`);
const TOKENS = [...NEUTRALS, ...TONES, ...TONES.map((tone) => `${tone}-soft`), ...DRIFT, "on-accent"];

export default {
  content: ["./app/**/*.{ts,tsx}", "./components/**/*.{ts,tsx}"],
  theme: {
    // The tokens of app/globals.css replace Tailwind's palette, so no colour can suit one theme only.
    colors: {
      transparent: "transparent",
      current: "currentColor",
      inherit: "inherit",
      ...Object.fromEntries(TOKENS.map((token) => [token, `var(--${token})`])),
    },
    extend: {
      fontFamily: {
        sans: 'Inter, ui-sans-serif, system-ui, -apple-system, "Segoe UI", Roboto, sans-serif',
        mono: 'ui-monospace, SFMono-Regular, Menlo, Consolas, "Liberation Mono", monospace',
      },
      fontSize: {
        "2xs": ["0.6875rem", "1rem"],
        sm: ["0.8125rem", "1.25rem"],
        base: ["0.875rem", "1.375rem"],
      },
      boxShadow: { card: "0 1px 2px var(--shade)", overlay: "0 16px 48px -8px var(--scrim), 0 2px 6px var(--shade)" },
    },
  },
} satisfies Config;
