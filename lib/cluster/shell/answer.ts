// What comes back from a script: the key=value lines of `report` in base.sh. Pulumi keeps them in state, so a later
// version of the package must still read them.

/** How the values under one key are read. */
export interface Field<T> {
  read(values: string[], key: string): T;
  /** For the lines of `report_row`: the names of their parts, in order. */
  columns?: readonly string[];
}

export type Fields = Record<string, Field<unknown>>;
export type Answer<F extends Fields> = { [Key in keyof F]: ReturnType<F[Key]["read"]> };

export const requiredText: Field<string> = {
  read(values, key) {
    const value = values.at(-1);
    if (value !== undefined) return value;
    throw new Error(`A step ended without reporting its ${key}. Does the login run a shell, with no forced command?`);
  },
};

export const optionalText: Field<string | undefined> = { read: (values) => values.at(-1) };
export const textList: Field<string[]> = { read: (values) => values };
/** False if it is absent. */
export const yesOrNo: Field<boolean> = { read: (values) => values.at(-1) === "yes" };

/** Lines whose parts have blanks between them. The last part takes the rest of its line. */
export function rowsOf<Column extends string>(...columns: Column[]): Field<Record<Column, string>[]> {
  const readRow = (line: string): Record<Column, string> => {
    const words = line.split(" ");
    const parts = [...words.slice(0, columns.length - 1), words.slice(columns.length - 1).join(" ")];
    return Object.fromEntries(columns.map((column, index) => [column, parts[index] ?? ""])) as Record<Column, string>;
  };
  return { columns, read: (values) => values.map(readRow) };
}

/** A field whose value is turned into another. */
export function converted<T, R>(field: Field<T>, convert: (value: T) => R): Field<R> {
  return { ...field, read: (values, key) => convert(field.read(values, key)) };
}

/** Other lines, such as a login's greeting, are passed over. */
export function readAnswer<F extends Fields>(fields: F, stdout: string): Answer<F> {
  const lines = stdout.split(/\r?\n/);
  const entries = Object.entries(fields).map(([key, field]) => {
    const values = lines.filter((line) => line.startsWith(`${key}=`)).map((line) => line.slice(key.length + 1));
    return [key, field.read(values, key)];
  });
  return Object.fromEntries(entries);
}
