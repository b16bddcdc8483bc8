import type { Program } from "../machine";

/** What is refused; the bash that brings it about; the bash that then makes it a near neighbour that passes; the message. */
type Row = [what: string, refused: string, mended: string, says: string];

/** `call` runs after `given` and a row's own bash. */
export function table(program: Program, given: string, call: string, ...rows: Row[]) {
  return rows.map(([what, refused, mended, says]) => ({ program, given, call, what, refused, mended, says }));
}
