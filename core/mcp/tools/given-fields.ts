/** Some models fill in every optional field, with an empty value where they mean none. */
export function givenFields<Input extends object>(input: Input): Partial<Input> {
  const given = Object.entries(input).filter(([, value]) => value !== undefined && value?.length !== 0);
  return Object.fromEntries(given) as Partial<Input>;
}
