import { isDnsName } from "./addresses";
import { quoted } from "./problems";

/** The kubelet copies a Node's name into the label kubernetes.io/hostname, and a label's value ends here. */
const MAX_NAME_LENGTH = 63;

export function whyNotNodeName(name: string): string | undefined {
  if (name.length > MAX_NAME_LENGTH) return `is too long for a Node name: use at most ${MAX_NAME_LENGTH} characters`;
  if (isDnsName(name)) return undefined;
  const letters = name
    .normalize("NFKD")
    .replace(/\p{Mark}/gu, "")
    .toLowerCase();
  const parts = letters.split(".").map((part) => part.replace(/[^a-z0-9-]+/g, "-").replace(/^-+|-+$/g, ""));
  const spelling = parts.filter((part) => part !== "").join(".");
  const usable = isDnsName(spelling) && spelling.length <= MAX_NAME_LENGTH;
  return `is not a valid Node name: ${usable ? `write ${quoted(spelling)}` : "use lower-case letters, digits, dashes and dots"}`;
}
