import { expect, it } from "vitest";
import { promptText } from "../../lib/sdk/prompt-text.ts";

it.each([
  ["Use $ for it", `sk-ant-api03-${"Ab1".repeat(9)}`],
  ["with $.", `ghp_${"a".repeat(36)}`],
  ["DATABASE_PASSWORD=$ npm start", "swordfish"],
  ["the password is $ and the user is root", "hunter2!x"],
  ['{"apiKey": $}', '"4f9a-77c1-90"'],
  ["psql postgres://app:$@db.example.com/shop", "p@ss"],
  ["mysql --password $ shop", "tr0ub4dor"],
  ["curl -H 'Authorization: Basic $'", "bm9vcjpzd29yZGZpc2g="],
  ["it ends in $", "wJalrXUtnFEMI/K7MDENG/bPxRfiCYz9Qk3Lm8Tx"],
  ["password    = $", '"hunter22x"'],
  ["token:\t$", "hunter22x"],
  ["secret:\n  $", "hunter22x"],
  ["'secret' => $,", "'hunter22x'"],
  ["**Password:** $", "hunter22x"],
  ["the password is $ now", "`hunter22x`"],
  ["<password>$</password>", "swordfish"],
  ['{"password": $}', '"swordfish"'],
  ["host=db password=$ user=app", "swordfish"],
  ["curl -u admin:$ https://example.com", "swordfish"],
  ["mysql -u root -p$ shop", "swordfish"],
  ["curl -H 'Cookie: $' example.com", "sid=abcdef1234; theme=dark"],
  ["post to https://hooks.slack.com/services/$", `T0AAAAAAA/B0BBBBBBB/${"abcd".repeat(6)}`],
  ["sign with $", "9f86d081884c7d659a2feaa0c55ad015"],
  ["Here:\n$\nWhy does it fail?", "-----BEGIN OPENSSH PRIVATE KEY-----\nb3Blbn\n-----END OPENSSH PRIVATE KEY-----"],
])("masks the secret in %j", (prompt, secret) => {
  expect(promptText(prompt.replace("$", secret))).toBe(prompt.replace("$", "[masked:credential]"));
});

it.each([
  "Why is the password field empty? The token: string type is wrong, and the key is missing.",
  "Revert 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b, and rename useCheckoutSessionV2Provider.",
  "Move the key src/auth/v2/keys.ts to https://example.com:8443/a@b, for ticket 3d1b11d9-e51a-4d29-93e5-6266d71a2dd1.",
  "Set API_KEY=$API_KEY in components/Checkout2/PaymentForm.tsx. Schlüssel prüfen, 密码字段.",
  "Run docker run -u 1000:1000 app, then mysql -u root -p shop, and mkdir -p2 out.",
  "The key `userName` is gone, password: string is its type, and password === other is never true.",
  "Fix the task-notification-handler-for-workers and the token refresh() call, with the monkey patch2x.",
])("leaves %j alone", (prompt) => expect(promptText(prompt)).toBe(prompt));

it("cuts a huge prompt between words, after masking a secret that the cut divides", () => {
  const text = promptText(`${"word ".repeat(1596)}-----BEGIN RSA PRIVATE KEY-----\n${"MIIE\n".repeat(2e6)}`);
  expect(text).toBe(`${"word ".repeat(1596)}…`);
  expect(promptText("word ".repeat(1599) + "Annabel-Example")).toBe(`${"word ".repeat(1599)}…`);
  expect(promptText(`a${"😀".repeat(9000)}`).isWellFormed()).toBe(true);
});
