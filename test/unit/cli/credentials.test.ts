import { expect, it } from "vitest";
import { bindingOf, bindingsNaming, credentialsIn, parseLifetime, parseUser } from "../../../lib/cli/credentials";

const credential = { id: "0123456789ab", user: "dev@example.com", role: "view", expiresAt: "2030-01-01T00:00:00Z" };

it("lists a credential from its binding, and no other binding", () => {
  const inShop = { ...credential, id: "ba9876543210", namespace: "shop", expiresAt: "2031-01-01T00:00:00Z" };
  const others = [bindingOf({ ...credential, id: "x) , other" }), { metadata: { name: "admins" }, roleRef: {} }];
  expect(credentialsIn([bindingOf(inShop), ...others, bindingOf(credential)])).toEqual([credential, inShop]);
  expect([bindingOf(credential).kind, bindingOf(inShop).kind]).toEqual(["ClusterRoleBinding", "RoleBinding"]);
});

it("names the bindings that a revocation leaves", () => {
  const direct = {
    kind: "RoleBinding",
    metadata: { namespace: "shop", name: "old" },
    subjects: [{ kind: "User", name: credential.user }],
  };
  expect(bindingsNaming(credential.user, [bindingOf(credential), direct])).toEqual(["RoleBinding/shop/old"]);
});

it.each([
  ["8h", 28_800],
  ["1h 30M", 5400],
  ["1.5d", 129_600],
  ["365d", 31_536_000],
])("takes %s", (text, seconds) => {
  expect(parseLifetime(text)).toBe(seconds);
});

it.each(["8", "", "-1h", "30s", "366d", "1y", "8hours"])("refuses the time %j", (text) => {
  expect(() => parseLifetime(text)).toThrow("from 1m to 365d");
});

it.each([
  "system:masters",
  "system:node:w1",
  "kubernetes-admin",
  "kube-apiserver-kubelet-client",
  "a b",
  "-x",
  "a/O=x",
  "",
  "a".repeat(65),
])("refuses the name %j", (name) => expect(() => parseUser(name)).toThrow(/cluster's own|up to 64/));

it("takes a name however its accents were typed", () =>
  expect(parseUser(" e\u0301quipe+ci@example.com\n")).toBe("équipe+ci@example.com"));
