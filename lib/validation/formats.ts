import * as z from "zod";
import { isDnsLabel, isDnsName, parseAddress, whyNotCidr, whyNotHost } from "./addresses";
import { whyNotCertificates } from "./pem";
import { problemsOf, quoted, wrongType } from "./problems";
import { isMap } from "./values";

/** Says what is wrong with a text, starting with a verb ("is not a CIDR"), or nothing if the text is fine. */
export type WhyNot = (text: string) => string | undefined;

/** A string that must pass a check. The message shows the value. */
export function format(whyNot: WhyNot): z.ZodString {
  return secretFormat((text) => {
    const reason = explain(whyNot, text);
    return reason && `is ${quoted(text)}, which ${reason}`;
  });
}

/** A string that must pass a check. The message never shows the value. */
export function secretFormat(whyNot: WhyNot): z.ZodString {
  return z.string().superRefine((text, context) => {
    const message = whyNot(text);
    if (message) context.addIssue({ code: "custom", message });
  });
}

/** A map that checks keys and values independently, even a key whose value is unknown. Undefined values are absent. */
export function mapOf(whyNotKey: WhyNot, values: z.ZodType): z.ZodType {
  return z.unknown().superRefine((map, context) => {
    if (!isMap(map)) return context.addIssue({ code: "custom", message: wrongType("an object", map) });
    for (const [key, value] of Object.entries(map)) {
      if (value === undefined) continue;
      const reason = explain(whyNotKey, key);
      const found = [...(reason ? [{ path: [], message: reason }] : []), ...problemsOf(values, value)];
      for (const { path, message } of found) {
        context.addIssue({ code: "custom", path: [key, ...path], message, params: { certain: true } });
      }
    }
  });
}

function explain(whyNot: WhyNot, text: string): string | undefined {
  const reason = whyNot(text);
  if (!reason || text === text.trim() || whyNot(text.trim())) return reason;
  return "has blanks, a line break or a byte order mark around it: remove them";
}

const LABEL_NAME = /^[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?$/;
const LABEL_RULE = "at most 63 letters, digits, dashes, underscores and dots, with a letter or digit at each end";

/** Labels, annotations and taints share one form of key. */
export function whyNotKey(noun: string): WhyNot {
  return (text) => {
    const slash = text.indexOf("/");
    const valid = LABEL_NAME.test(text.slice(slash + 1)) && (slash < 0 || isDnsName(text.slice(0, slash)));
    return valid
      ? undefined
      : `is not a valid ${noun} key: use ${LABEL_RULE}, after an optional prefix such as example.com/`;
  };
}

export const whyNotLine: WhyNot = (text) => {
  if (text.trim() === "") return "is empty";
  return /[\p{Cc}\p{Zl}\p{Zp}]/u.test(text) ? "is not one line of printable text" : undefined;
};

export const dnsLabel = format((text) =>
  isDnsLabel(text) ? undefined : "is not a DNS label: use at most 63 lower-case letters, digits and inner dashes",
);
export const dnsName = format((text) =>
  isDnsName(text) ? undefined : "is not a DNS name: use lower-case letters, digits and inner dashes, joined by dots",
);
/** A DNS name, an IPv4 address or an IPv6 address. */
export const host = format(whyNotHost);
export const ipAddress = format((text) => (parseAddress(text) ? undefined : "is not an IP address"));
export const cidr = format(whyNotCidr);
export const line = format(whyNotLine);
export const pemCertificates = secretFormat(whyNotCertificates);

export function wholeNumber(min: number, max: number): z.ZodNumber {
  return z.number().superRefine((value, context) => {
    if (Number.isInteger(value) && value >= min && value <= max) return;
    context.addIssue({ code: "custom", message: `must be a whole number from ${min} to ${max}, not ${quoted(value)}` });
  });
}
export const port = wholeNumber(1, 65535);

export const labelValue = format((text) =>
  text === "" || LABEL_NAME.test(text) ? undefined : `is not a valid label value: use ${LABEL_RULE}`,
);
export const labels = mapOf(whyNotKey("label"), labelValue);
export const annotations = mapOf((key) => whyNotKey("annotation")(key.toLowerCase()), z.string());

export const taintEffect = z.enum(["NoSchedule", "PreferNoSchedule", "NoExecute"]);
export const taint = z.strictObject({
  key: format(whyNotKey("taint")),
  value: labelValue.optional(),
  effect: taintEffect,
});

/** A command-line flag. Neither part is shown, since flags carry tokens and client secrets. */
export const arg = z.strictObject({
  name: secretFormat((text) => {
    if (text.startsWith("-")) return "starts with a dash: give the flag's name without dashes in front";
    if (text.includes("=")) return "contains =: give the flag's value in value";
    return /^[A-Za-z0-9][-\w.]*$/.test(text)
      ? undefined
      : "is not a flag's name: use letters, digits and dashes, without blanks";
  }),
  value: secretFormat((text) =>
    /[\r\n]/.test(text) ? "contains a line break: a flag's value is one line" : undefined,
  ),
});
