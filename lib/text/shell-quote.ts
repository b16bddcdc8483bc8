/** Makes one word of a POSIX shell that stands for exactly `text`. */
export function quote(text: string): string {
  if (text.includes("\0")) throw new Error("A value for a shell script cannot hold a NUL character.");
  return `'${text.replaceAll("'", "'\\''")}'`;
}
