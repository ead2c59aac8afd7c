// Each file in this folder upgrades one kind of stored document. A migration takes and returns
// plain data and imports no live code, so it keeps its meaning when that code changes.

export type Fields = Record<string, unknown>;

/**
 * `migrations[n]` turns the data of version n into that of version n + 1. The last result is
 * checked against the current schema.
 */
export type Migrations = Record<number, (data: Fields) => unknown>;

/** The fields of a stored object, or none where it is absent. */
export const fieldsOf = (value: unknown): Fields => Object(value);

/** The objects of a stored list, or none where it is absent. */
export const itemsOf = (value: unknown): Fields[] =>
  Array.isArray(value) ? value.map(fieldsOf) : [];

/** For a version that only added optional fields, which an older release would have dropped. */
export const unchanged = (data: Fields): Fields => data;
