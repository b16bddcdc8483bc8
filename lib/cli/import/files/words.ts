const WORD = /(?:[^\s'"\\]|\\.|'[^']*'|"(?:[^"\\]|\\.)*")+/y;
const QUOTED = /\\(.)|'([^']*)'|"((?:[^"\\]|\\.)*)"/g;

/**
 * Splits a line as Python's shlex does for Ansible: quotes group, a word that starts with # ends the line, and nothing is
 * expanded. Undefined if a quote is not closed.
 */
export function wordsOf(line: string): string[] | undefined {
  const words: string[] = [];
  for (let rest = line.trim(); rest !== "" && !rest.startsWith("#"); ) {
    WORD.lastIndex = 0;
    const [word] = WORD.exec(rest) ?? [];
    if (word === undefined) return undefined;
    words.push(
      word.replace(QUOTED, (_, escaped, single, double) => escaped ?? single ?? double.replace(/\\(["\\])/g, "$1")),
    );
    rest = rest.slice(word.length).trimStart();
  }
  return words;
}
