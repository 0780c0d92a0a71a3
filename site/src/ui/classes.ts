/** Joins class names: each string given, and each key of an object whose value is true. */
export function classes(...parts: (string | undefined | Record<string, boolean | undefined>)[]): string {
  return parts
    .flatMap((part) => (typeof part === "object" ? Object.keys(part).filter((name) => part[name]) : (part ?? [])))
    .join(" ");
}
