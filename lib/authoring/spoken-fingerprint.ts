/** The first 128 bits of a key's fingerprint, in groups of four, for two people to compare by voice. */
export function spokenFingerprint(fingerprint: string): string {
  return fingerprint.slice(0, 32).replace(/.{4}(?!$)/g, "$& ");
}
