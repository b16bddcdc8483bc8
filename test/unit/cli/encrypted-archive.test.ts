import { randomBytes } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { generateX25519Identity, identityToRecipient } from "age-encryption";
import { beforeAll, expect, it } from "vitest";
import { decrypt, encrypterFor, isEncrypted, privateFile } from "../../../lib/cli/encrypted-archive";

const [key, otherKey] = [await generateX25519Identity(), await generateX25519Identity()];
const [plain, encrypted, opened] = [privateFile(), privateFile(), privateFile()];

beforeAll(async () => {
  writeFileSync(plain, randomBytes(200_000));
  await (await encrypterFor([`${await identityToRecipient(key)}\n`]))(plain, encrypted);
});

it("opens with any of the keys that are given", async () => {
  await decrypt("it", [otherKey, key], encrypted, opened);
  expect([isEncrypted(plain), isEncrypted(encrypted), readFileSync(opened).equals(readFileSync(plain))]).toEqual([
    false,
    true,
    true,
  ]);
});

it("says when the key is missing or another", async () => {
  await expect(decrypt("it", [], encrypted, opened)).rejects.toThrow("the stack has no etcdBackup.ageKey");
  await expect(decrypt("it", [otherKey], encrypted, opened)).rejects.toThrow("was encrypted with another key");
});

it.each([1, 3408, 199_000])("is refused without its last %i bytes", async (bytes) => {
  const cut = privateFile();
  writeFileSync(cut, readFileSync(encrypted).subarray(0, -bytes));
  await expect(decrypt("it", [key], cut, opened)).rejects.toThrow("damaged or cut short");
});

it("does not show a secret key that is given as a recipient", async () => {
  await expect(encrypterFor([key])).rejects.toThrow(
    /^A --recipient is not a public key of age\. Give the one that starts with age1\.$/,
  );
});
