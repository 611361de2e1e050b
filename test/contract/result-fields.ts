// Results have types and no schemas, so the compiler is asked for their fields.
import { join } from 'node:path';
import { API, TypeFlags } from 'typescript/sync';

const TABLE = join(import.meta.dirname, '../../core/contract/operations.ts');
const OPTIONS = { strict: true, allowImportingTsExtensions: true, noEmit: true };
const PRIMITIVES = { string: TypeFlags.StringLike, number: TypeFlags.NumberLike, boolean: TypeFlags.BooleanLike };

/** For each operation, every field of its result at any depth, as `jobs[].pid: number`. */
export function resultFields() {
  const api = new API();
  try {
    const program = api.createProgram([TABLE], OPTIONS);
    const { checker } = program.getProject();

    function* fieldsOf(type, path, outer) {
      if (outer.includes(type.id) || type.flags & (TypeFlags.Null | TypeFlags.Undefined)) return;
      const primitive = Object.keys(PRIMITIVES).find((name) => type.flags & PRIMITIVES[name]);
      const inside = [...outer, type.id];
      if (type.isUnionType()) for (const option of type.getTypes()) yield* fieldsOf(option, path, inside);
      // A branded string, such as a Sentence, is a string to its reader.
      else if (type.isIntersectionType() && type.getTypes()[0].flags & TypeFlags.StringLike) yield `${path}: string`;
      else if (primitive) yield `${path}: ${primitive}`;
      else if (checker.isArrayLikeType(type)) yield* fieldsOf(type.getNumberIndexType(), `${path}[]`, inside);
      else {
        yield path;
        for (const field of type.getProperties()) {
          yield* fieldsOf(checker.getTypeOfSymbol(field), `${path}.${field.name}`, inside);
        }
      }
    }

    const exported = checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(TABLE)));
    const table = checker.getTypeOfSymbol(exported.find(({ name }) => name === 'operations'));
    return Object.fromEntries(
      table.getProperties().map((operation) => {
        const result = checker.getTypeOfPropertyOfType(checker.getTypeOfSymbol(operation), 'result');
        return [operation.name, [...new Set(fieldsOf(result, 'result', []))]];
      }),
    );
  } finally {
    api.close();
  }
}
