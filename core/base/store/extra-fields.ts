/** Reads an `extra` column, which holds the fields of an imported record that have no column of their own. */
export function extraFields(extra: string | null): Record<string, unknown> {
  return extra ? JSON.parse(extra) : {};
}
