/** A size for people: "12 MiB", "2 GiB". */
export function sizeText(bytes: number): string {
  const mebibytes = bytes / 2 ** 20;
  return mebibytes < 1024 ? `${Math.ceil(mebibytes)} MiB` : `${Number((mebibytes / 1024).toFixed(1))} GiB`;
}
