import { X509Certificate } from "node:crypto";

/** A private key, PEM text or host key without BOM, CRLF, indentation or surrounding blanks, ending in one newline. */
export function cleanKey(text: string): string {
  const lines = text.trim().split(/\r\n?|\n/);
  return `${lines.map((line) => line.trim()).join("\n")}\n`;
}

/** Why a text is not one or more PEM certificates. Comments between them are fine. */
export function whyNotCertificates(text: string): string | undefined {
  if (text.includes("PRIVATE KEY-----")) return "holds a private key: give only certificates";
  const blocks = cleanKey(text)
    .split(/(?=-----BEGIN CERTIFICATE-----)/)
    .filter((block) => block.startsWith("-----BEGIN CERTIFICATE-----"));
  if (blocks.length === 0) {
    return "is not a PEM certificate: give the text that starts with -----BEGIN CERTIFICATE-----, not a path";
  }
  const damaged = blocks.findIndex((block) => !isCertificate(block));
  if (damaged < 0) return undefined;
  return `holds a damaged certificate (number ${damaged + 1}): check that it is whole and has its line breaks`;
}

function isCertificate(block: string): boolean {
  try {
    return new X509Certificate(block).raw.length > 0;
  } catch {
    return false;
  }
}

/** Why a text is not a private key that SSH can use. */
export function whyNotPrivateKey(text: string): string | undefined {
  const key = cleanKey(text);
  if (key === "\n") return "is empty: give the text of the key, or leave it out";
  if (key.startsWith("PuTTY-User-Key-File")) return "is a PuTTY key: convert it with puttygen -O private-openssh";
  if (key.includes("BEGIN ENCRYPTED PRIVATE KEY")) {
    return "is an encrypted PKCS #8 key, which Pulumi cannot read: convert a copy with ssh-keygen -p";
  }
  const label = /-----BEGIN ((?:[A-Z]+ )?PRIVATE KEY)-----/.exec(key)?.[1];
  if (label === undefined) {
    if (/^(ssh-|ecdsa-|sk-)\S+ AAAA|PUBLIC KEY/.test(key)) return "is a public key: give the private one";
    if (/^(~|\.{0,2}\/|[A-Za-z]:\\)[^\n]*\n$|^[\w./-]{1,100}\n$/.test(key))
      return "looks like a path: give the text of the file";
    return "is not a private key: give the text that starts with -----BEGIN";
  }
  if (!key.includes(`-----END ${label}-----`)) return "is cut off: its END line is missing";
  if (key.includes(`-----BEGIN ${label}-----\n`) && key.includes(`\n-----END ${label}-----\n`)) return undefined;
  return "has lost its line breaks: set it from the file, as in pulumi config set --secret NAME < FILE";
}

/** Why a text is not one host key in the form of an authorized_keys line. */
export function whyNotHostKey(text: string): string | undefined {
  const line = cleanKey(text).trimEnd();
  const advice = "give one key such as ssh-ed25519 AAAA..., from /etc/ssh/ssh_host_*_key.pub on the machine";
  if (line.includes("PRIVATE KEY")) return `is a private key: ${advice}`;
  if (/^(\d+ )?(SHA256:|MD5:|([0-9a-f]{2}:){15})/i.test(line)) return `is a fingerprint: ${advice}`;
  if (line.includes("\n")) return `has several lines: ${advice}`;
  const [type = "", blob = ""] = line.split(/\s+/);
  if (/^(ssh|ecdsa|sk)-/.test(blob)) return "starts with a host name, as in known_hosts: remove that first word";
  if (!/^(ssh|ecdsa|sk)-/.test(type)) return `is not a public key: ${advice}`;
  return isKeyBlob(type, blob) ? undefined : `is damaged or cut off: ${advice}`;
}

/** A public key is a run of fields that each start with their length. The first repeats the key's type. */
function isKeyBlob(type: string, blob: string): boolean {
  const bytes = Buffer.from(blob, "base64");
  let end = 0;
  while (end + 4 <= bytes.length) end += 4 + bytes.readUInt32BE(end);
  const named = bytes.toString("latin1", 4, 4 + type.length) === type;
  return named && end === bytes.length && end > 4 + type.length && bytes.toString("base64") === blob;
}
