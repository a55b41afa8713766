/** Reading the JSON Schema that the server makes from the flow language. */

import { store } from "../state/store.js";

export const named = (name) => store.schema.$defs[name];

/** Follows a reference, and drops the `null` of an optional field. */
export function resolve(schema) {
  const { $ref, anyOf, ...own } = schema;
  if ($ref) return { ...named($ref.split("/").pop()), ...own };
  const members = anyOf?.filter((member) => member.type !== "null");
  if (members?.length !== 1) return schema;
  return { ...own, ...resolve(members[0]), isOptional: true };
}

/** For a union that is told apart by `type`, a Map from each type to its schema. */
export function variantsOf(schema) {
  const typesOf = ({ properties: { type } }) => type.enum ?? [type.const];
  const members = (resolve(schema).oneOf ?? []).map(resolve);
  return new Map(members.flatMap((member) => typesOf(member).map((type) => [type, member])));
}

/** A new value with its required fields begun. */
export function blank(given) {
  const schema = resolve(given);
  if (schema.enum) return schema.enum[0];
  if (schema.type === "array") return [];
  if (schema.type === "integer") return schema.minimum ?? 0;
  if (!schema.properties) return schema.type === "object" ? {} : schema.minLength ? undefined : "";
  const fields = (schema.required ?? []).map((name) => [name, blank(schema.properties[name])]);
  return Object.fromEntries(fields.filter(([, value]) => value !== undefined));
}
