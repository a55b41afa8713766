export const getIn = (value, path) => path.reduce((holder, key) => holder?.[key], value);

/** A copy with `value` at `path`, sharing all that did not change. `undefined` removes. */
export function setIn(holder, [key, ...rest], value) {
  if (key === undefined) return value;
  const child = setIn(holder?.[key], rest, value);
  if (typeof key === "number") return (holder ?? []).toSpliced(key, 1, ...(child === undefined ? [] : [child]));
  const { [key]: _, ...others } = holder ?? {};
  return child === undefined ? others : { ...holder, [key]: child };
}

/** The objects of what should be a list. A draft that came through the API may hold anything. */
export const listOf = (value) => (Array.isArray(value) ? value.map((item) => Object(item)) : []);
