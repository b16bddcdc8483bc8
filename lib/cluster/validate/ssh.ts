import * as z from "zod";
import { format, host, line, port, secretFormat, wholeNumber } from "../../validation/formats";
import { whyNotHostKey, whyNotPrivateKey } from "../../validation/pem";

const login = {
  user: format((text) => (/^[^-\s\p{Cc}][^\s\p{Cc}]*$/u.test(text) ? undefined : "is not a user name")),
  port,
  privateKey: secretFormat(whyNotPrivateKey),
  privateKeyPassword: z.string(),
  password: z.string(),
  agentSocketPath: line,
  hostKey: secretFormat(whyNotHostKey),
  dialErrorLimit: wholeNumber(0, 10_000),
  perDialTimeout: wholeNumber(1, 3600),
};

const proxy = z.strictObject(login).partial().extend({ host });

export const ssh = z.strictObject({ ...login, proxy }).partial();
