import { isJsonObject } from "../records/json.ts";

// Zod would cost more than all the hashing of a record. These only look, and allocate nothing for a value that fits.

/** Nothing if the value fits; else the path from it to the part that does not, which is empty for the value itself. */
export type Shape = (value: unknown) => string | undefined;

interface Optional {
  optional: Shape;
}

/** One shape for each member of a type, so that a member added to the type cannot be forgotten here. */
export type Members<Type> = { [Name in keyof Type]-?: undefined extends Type[Name] ? Optional : Shape };

export function such(fits: (value: unknown) => boolean): Shape {
  return (value) => (fits(value) ? undefined : "");
}

export const text: Shape = (value) => (typeof value === "string" ? undefined : "");
export const flag: Shape = (value) => (typeof value === "boolean" ? undefined : "");
export const number: Shape = (value) => (typeof value === "number" ? undefined : "");
export const count: Shape = (value) => (Number.isSafeInteger(value) && (value as number) >= 0 ? undefined : "");
export const anyObject: Shape = such(isJsonObject);
export const hash: Shape = like(/^[0-9a-f]{64}$/);

export function like(pattern: RegExp): Shape {
  return (value) => (typeof value === "string" && pattern.test(value) ? undefined : "");
}

export function oneOf(...values: readonly unknown[]): Shape {
  return (value) => (values.includes(value) ? undefined : "");
}

export function optional(shape: Shape): Optional {
  return { optional: shape };
}

export function either(...shapes: Shape[]): Shape {
  return such((value) => shapes.some((shape) => shape(value) === undefined));
}

export function listOf(item: Shape): Shape {
  return (value) => {
    if (!Array.isArray(value)) return "";
    for (let at = 0; at < value.length; at++) {
      const fault = item(value[at]);
      if (fault !== undefined) return `[${at}]${fault}`;
    }
    return undefined;
  };
}

export function tableOf(entry: Shape): Shape {
  const entries = listOf(entry);
  return (value) => (isJsonObject(value) && entries(Object.values(value)) === undefined ? undefined : "");
}

/** Exactly these members. */
export function object<Type = Record<string, string>>(members: Members<NoInfer<Type>>): Shape {
  const known = new Map(
    Object.entries<Shape | Optional>(members).map(([name, member]) => {
      const isRequired = typeof member === "function";
      return [name, { shape: isRequired ? member : member.optional, isRequired }];
    }),
  );
  const required = [...known].flatMap(([name, { isRequired }]) => (isRequired ? [name] : []));
  return (value) => {
    if (!isJsonObject(value)) return "";
    let present = 0;
    for (const name in value) {
      const member = known.get(name);
      if (!member) return `.${name.slice(0, 40)}`;
      const fault = member.shape(value[name]);
      if (fault !== undefined) return `.${name}${fault}`;
      if (member.isRequired) present++;
    }
    return present === required.length ? undefined : `.${required.find((name) => !Object.hasOwn(value, name))}`;
  };
}

/** The shape that a value's `kind` names. */
export function byKind<Kind extends string>(shapes: Record<Kind, Shape>): Shape {
  const known = new Map<unknown, Shape>(Object.entries(shapes));
  return (value) => {
    const shape = isJsonObject(value) ? known.get(value.kind) : undefined;
    return shape ? shape(value) : ".kind";
  };
}

let lastSoundTime: unknown = "1970-01-01T00:00:00.000Z";

/** A real instant in its one spelling, so that times compare as text. A batch's records share theirs. */
export const time: Shape = such((value) => {
  if (value === lastSoundTime) return true;
  const isSound = typeof value === "string" && value.length === 24 && new Date(value).toJSON() === value;
  if (isSound) lastSoundTime = value;
  return isSound;
});
