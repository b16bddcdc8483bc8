import fc from "fast-check";
import { expect, test } from "vitest";
import { renderRegistries } from "../../../lib/registry/node-files";
import { registryConfig, registryListProblems } from "../../../lib/registry/registry";
import { toRegistry } from "../../../lib/registry/settings";
import { privateRegistryProblems, privateRegistryWarnings } from "../../../lib/registry/validate";
import { pathText } from "../../../lib/validation/problems";
import { UNKNOWN } from "../../../lib/validation/values";
import { selfSigned } from "./certificates";

const ECR = "123456789012.dkr.ecr.eu-west-1.amazonaws.com";
const host = "r.example";
const basic = { username: "u", password: "hunter2" };
const keys = { accessKeyId: "AKIA1", secretAccessKey: "hunter2" };
const { certificate, key } = selfSigned("ca");
const problems = (args) => privateRegistryProblems(args).map(({ path, message }) => `${pathText(path)} ${message}`);

test.each([
  ["no arguments", undefined, /^args is required/],
  ["a missing host", {}, /^host is required/],
  ["a misspelt key", { host, plainHTTP: true }, /did you mean plainHttp/],
  ["a URL", { host: "https://r.example" }, /^host .* has a scheme/],
  ["an HTTP URL", { host: "http://10.0.0.5:8080" }, /set plainHttp/],
  ["a path", { host: "r.example/team" }, /has a path/],
  ["a bad port", { host: "r.example:70000" }, /no port from 1 to 65535/],
  ["a login in the host", { host: "u:hunter2@r.example" }, /includes a login/],
  ["a bare IPv6 address", { host: "fd00::1" }, /in brackets/],
  ["a host that images cannot name", { host: "registry" }, /account on Docker Hub/],
  ["ecr on another host", { host, ecr: {} }, /^host is "r.example", but ecr needs an ECR host/],
  ["ecr: true", { host: ECR, ecr: true }, /^ecr must be an object/],
  ["a key without its secret", { host: ECR, ecr: { accessKeyId: "AKIA1" } }, /^ecr.secretAccessKey is required/],
  ["a secret without its key", { host: ECR, ecr: { secretAccessKey: "hunter2" } }, /^ecr.accessKeyId is required/],
  ["an empty key", { host: ECR, ecr: { ...keys, accessKeyId: "" } }, /^ecr.accessKeyId is empty/],
  ["a key in env", { host: ECR, ecr: { env: { AWS_SECRET_ACCESS_KEY: "hunter2" } } }, /belongs in ecr.secretAccessKey/],
  ["a bad variable name", { host: ECR, ecr: { env: { "A=B": "c" } } }, /not the name of an environment variable/],
  ["a variable of two lines", { host: ECR, ecr: { env: { A: "hunter2\nb" } } }, /^ecr.env.A is not one line/],
  ["basic beside ecr", { host: ECR, basic, ecr: {} }, /^ecr is set beside basic/],
  ["ecr as a mirror", { host: ECR, ecr: {}, mirrorOf: { "docker.io": "" } }, /^mirrorOf cannot be used with ecr/],
  ["ecr over HTTP", { host: ECR, ecr: {}, plainHttp: true }, /^plainHttp would send the tokens/],
  ["a user name with a colon", { host, basic: { ...basic, username: "u:hunter2" } }, /contains a colon/],
  ["an empty password", { host, basic: { ...basic, password: "\n" } }, /^basic.password is empty/],
  ["a stray blank after a password", { host, basic: { ...basic, password: "hunter2 " } }, /ends with a blank/],
  ["a huge password", { host, basic: { ...basic, password: "x".repeat(1e6) } }, /longer than 65536/],
  ["a CA's path", { host, caCertificate: "./ca.pem" }, /^caCertificate is not a PEM certificate/],
  ["a CA with its key", { host, caCertificate: key + certificate }, /holds a private key/],
  ["a CA without TLS", { host, caCertificate: certificate, plainHttp: true }, /no use beside plainHttp/],
  ["a mirror of itself", { host, mirrorOf: { "R.example": "" } }, /is this registry itself/],
  ["one upstream twice", { host, mirrorOf: { "docker.io": "", "index.docker.io": "a" } }, /a second time/],
  ["an upstream that is a path", { host, mirrorOf: { "../x": "" } }, /has a path/],
  ["a mirror path with v2", { host, mirrorOf: { "docker.io": "/v2/hub" } }, /API's own v2/],
  ["a mirror path that climbs", { host, mirrorOf: { "docker.io": "a/../b" } }, /not a repository path/],
])("%s is refused with its cause and no secret", (_, args, expected) => {
  expect(problems(args)).toEqual([expect.stringMatching(expected)]);
  expect(problems(args).join()).not.toContain("hunter2");
});

test("all problems come at once", () => {
  const args = { host, basic: { username: "u" }, ecr: { sessionToken: "t" }, caCertificate: "x" };
  expect(privateRegistryProblems(args).map(({ path }) => path.join("."))).toEqual([
    "basic.password",
    "caCertificate",
    "ecr",
    "ecr.accessKeyId",
    "ecr.secretAccessKey",
    "host",
  ]);
});

test.each([
  { host: "localhost:5000", plainHttp: true },
  { host: "[fd00::1]:5000" },
  { host: "cache", mirrorOf: { "docker.io": "hub_1/a-b", "quay.io": undefined } },
  { host: "gcr.io", basic: { username: "_json_key", password: '{\n\t"a": 1\n}\n' } },
  { host: ECR, ecr: { ...keys, sessionToken: "t", env: { AWS_PROFILE: undefined } }, caCertificate: certificate },
])("$host is accepted and can be rendered", (args) => {
  expect(problems(args)).toEqual([]);
  expect(renderRegistries([toRegistry(args)], { arch: "amd64" }).hostFiles).toHaveProperty([
    `/etc/containerd/certs.d/${args.host}/hosts.toml`,
  ]);
});

test("a preview passes over what it does not know, and checks the rest", () => {
  expect(problems({ host: UNKNOWN, basic: UNKNOWN, ecr: {}, caCertificate: UNKNOWN, mirrorOf: UNKNOWN })).toEqual([]);
  expect(problems({ host: ECR, ecr: { accessKeyId: UNKNOWN, secretAccessKey: UNKNOWN, env: UNKNOWN } })).toEqual([]);
  expect(problems({ host, ecr: { ...keys, secretAccessKey: UNKNOWN } })).toEqual([expect.stringContaining("ECR host")]);
});

test("values as files hold them give the same registry as clean ones", () => {
  const saved = (text) => `\uFEFF${text.trimEnd().replaceAll("\n", "\r\n")}\r\n`;
  const args = {
    host: saved("R.Example"),
    basic: { username: saved("u"), password: saved("hunter2") },
    caCertificate: saved(certificate),
    mirrorOf: { "quay.io ": "", "docker.io": saved("hub/") },
  };
  expect(problems(args)).toEqual([]);
  expect(toRegistry(args)).toEqual(
    toRegistry({ host, basic, caCertificate: certificate, mirrorOf: { "docker.io": "hub", "quay.io": "" } }),
  );
});

test("credentials that expire get a warning, and others none", () => {
  const warnings = (args) => privateRegistryWarnings({ host: ECR, ...args });
  expect(warnings({ ecr: { ...keys, sessionToken: "t" } })).toEqual([expect.stringContaining("sessionToken expires")]);
  expect(warnings({ basic })).toEqual([expect.stringContaining("Use ecr instead")]);
  expect([{ ecr: keys }, { ecr: {} }, { host, basic }].flatMap(warnings)).toEqual([]);
});

test("whatever is accepted is accepted by nodes too, and stays inside containerd's folder", () => {
  const unit = fc.constantFrom("a", "B", "1", ".", ".a", ":1", "/", "-", "_", " ", "[::1]", "..");
  const name = fc.string({ unit, maxLength: 4 });
  const args = fc.record(
    { host: name, mirrorOf: fc.dictionary(name, name, { maxKeys: 1 }) },
    { requiredKeys: ["host"] },
  );
  const sound = (given) => {
    fc.pre(problems(given).length === 0);
    const registry = toRegistry(given);
    expect(registryListProblems([registry])).toEqual([]);
    for (const path of Object.keys(renderRegistries([registry], { arch: "amd64" }).hostFiles)) {
      expect(path).toMatch(/^\/etc\/containerd\/certs\.d\/[^./\s][^/\s]*\/hosts\.toml$/);
    }
  };
  fc.assert(fc.property(args, sound), { seed: 4, numRuns: 300 });
});

test("an accepted password arrives as it was typed", () => {
  const intact = (password) => {
    fc.pre(problems({ host, basic: { ...basic, password } }).length === 0);
    const registry = toRegistry({ host, basic: { ...basic, password } });
    const { pullAuth } = renderRegistries([registry], { arch: "amd64" });
    expect(registryConfig(registry).basic.password).toBe(password);
    expect(Buffer.from(pullAuth[host], "base64").toString()).toBe(`u:${password}`);
  };
  fc.assert(fc.property(fc.oneof(fc.string(), fc.string({ unit: "grapheme" })), intact), { seed: 4 });
});
