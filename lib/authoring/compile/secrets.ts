import type { Secret } from "./directive.ts";

const API_KEY: Secret = {
  name: "api-key",
  patterns: [
    "\\bsk-[A-Za-z0-9_-]{20,}",
    "\\b[sr]k_(?:live|test)_[A-Za-z0-9]{16,}",
    "\\b(?:AKIA|ASIA)[0-9A-Z]{16}\\b",
    "\\bAIza[A-Za-z0-9_-]{35}",
    "\\b(?:gh[pousr]|github_pat)_[A-Za-z0-9_]{30,}",
    "\\bxox[abprs]-[A-Za-z0-9-]{10,}",
    "(?i)api[_-]?key[\"']?\\s*[:=]\\s*[\"']?[A-Za-z0-9-]{20,}",
  ],
  sample: `sk-${"EXAMPLE".repeat(3)}00`,
  paths: [".env", ".env.local", ".env.production"],
};
const TOKEN: Secret = {
  name: "access-token",
  patterns: ["(?i)\\bbearer [A-Za-z0-9._~+/-]{20,}", "\\beyJ[A-Za-z0-9_-]{8,}\\.[A-Za-z0-9_-]{8,}\\.[A-Za-z0-9_-]{8,}"],
  sample: `Bearer ${"EXAMPLE".repeat(3)}00`,
};
const PASSWORD: Secret = {
  name: "password",
  patterns: [
    "(?i)passw(?:or)?d[\"']?\\s*[:=]\\s*[\"'][^\"'\\s]{6,}",
    "PASSWORD=[^\\s$]{6,}",
    "://[^\\s/:@]+:[^\\s/@]{3,}@",
  ],
  sample: 'password = "EXAMPLE-ONLY"',
};
const PRIVATE_KEY: Secret = {
  name: "private-key",
  patterns: ["-----BEGIN [A-Z ]*PRIVATE KEY-----[A-Za-z0-9+/=\\s]*"],
  sample: `-----BEGIN ${"EXAMPLE PRIVATE"} KEY-----`,
};
const CARD: Secret = {
  name: "card-number",
  patterns: ["\\b[3-6]\\d{3}[ -]?\\d{4}[ -]?\\d{4}[ -]?\\d{3,4}\\b"],
  sample: "4111 1111 1111 1111",
};
const SSN: Secret = { name: "ssn", patterns: ["\\b\\d{3}-\\d{2}-\\d{4}\\b"], sample: "900-12-3456" };
const EMAIL: Secret = {
  name: "email-address",
  patterns: ["[A-Za-z0-9._%+-]+@[A-Za-z0-9.-]+\\.[A-Za-z]{2,}"],
  sample: "kim@example.com",
};

const NAMES: [RegExp, Secret[]][] = [
  [/^(?:api|access|secret)[ -]?keys?$/i, [API_KEY]],
  [/^(?:(?:api|access|auth|bearer|session) )?tokens?$/i, [API_KEY, TOKEN]],
  [/^keys?$/i, [API_KEY, PRIVATE_KEY]],
  [/^passwords?$/i, [PASSWORD]],
  [/^(?:private|ssh) keys?$/i, [PRIVATE_KEY]],
  [/^(?:api )?(?:secrets?|credentials?)$/i, [API_KEY, TOKEN, PASSWORD, PRIVATE_KEY]],
  [/^(?:credit |payment )?card numbers?$/i, [CARD]],
  [/^(?:ssns?|social security numbers?)$/i, [SSN]],
  [/^e-?mail addresses$/i, [EMAIL]],
];

/** The kinds of secret that have a shape. "Personal data" has none, so it is not here. */
export function secretsNamed(phrase: string): Secret[] | undefined {
  return NAMES.find(([name]) => name.test(phrase))?.[1];
}
