/** A rule's condition, no longer met where `exception` holds. */
export function narrowed(condition: string, exception: string): string {
  // A comment at the condition's end would swallow the closing bracket.
  return `(${condition.trim()}${condition.includes("//") ? "\n" : ""}) && !(${exception})`;
}
