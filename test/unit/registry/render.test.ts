import fc from "fast-check";
import { parse as parseToml } from "smol-toml";
import { describe, expect, test } from "vitest";
import { parse as parseYaml } from "yaml";
import { renderRegistries } from "../../../lib/registry/node-files";
import { registryConfig, registryListProblems } from "../../../lib/registry/registry";
import { toRegistry } from "../../../lib/registry/settings";
import { UNKNOWN } from "../../../lib/validation/values";
import { selfSigned } from "./certificates";

const DIR = "/etc/containerd/certs.d";
const ECR = "123456789012.dkr.ecr.eu-west-1.amazonaws.com";
const OTHER_ECR = "210987654321.dkr.ecr.us-east-1.amazonaws.com";
const { certificate } = selfSigned("ca");
const basic = { username: "robot$ci", password: "hunter2:secret" };
const render = (...specs) => renderRegistries(specs.map(toRegistry), { arch: "amd64" });
const hosts = (rendered, host) => parseToml(rendered.hostFiles[`${DIR}/${host}/hosts.toml`]);

describe("rendering", () => {
  test("no registries leave nothing on a node", () => {
    expect(render()).toStrictEqual({ hostFiles: {}, containerdAuth: {}, plugins: [], pullAuth: {} });
  });

  test("plain HTTP is asked for by scheme", () => {
    expect(hosts(render({ host: "10.0.0.5:8080", plainHttp: true }), "10.0.0.5:8080")).toEqual({
      server: "http://10.0.0.5:8080",
    });
  });

  test("a private CA is named for the registry and wherever it is a mirror", () => {
    const mirrorOf = { "docker.io": "/hub/cache/", "quay.io": "" };
    const rendered = render({ host: "r.example:5000", caCertificate: certificate, mirrorOf });
    const [ca, capabilities] = [`${DIR}/r.example:5000/ca.crt`, ["pull", "resolve"]];
    expect(rendered.hostFiles[ca]).toBe(certificate);
    expect(hosts(rendered, "r.example:5000")).toEqual({ server: "https://r.example:5000", ca });
    expect(hosts(rendered, "docker.io")).toEqual({
      host: { "https://r.example:5000/v2/hub/cache": { capabilities, ca, override_path: true } },
    });
    expect(hosts(rendered, "quay.io")).toEqual({ host: { "https://r.example:5000": { capabilities, ca } } });
  });

  test("a login goes to the host that containerd dials, and into no plain file", () => {
    const rendered = render({ host: "docker.io", basic }, { host: "m.example", basic, mirrorOf: { "quay.io": "" } });
    expect(rendered.containerdAuth).toEqual({ "registry-1.docker.io": basic, "m.example": basic });
    expect(Object.keys(rendered.pullAuth)).toEqual(["docker.io", "m.example"]);
    expect(atob(rendered.pullAuth["docker.io"])).toBe("robot$ci:hunter2:secret");
    expect(JSON.stringify(rendered.hostFiles)).not.toContain("hunter2");
  });

  test("the login of a mirrored registry is never sent along with a pull, where its mirror would see it", () => {
    const rendered = render({ host: "docker.io", basic }, { host: "m.example", mirrorOf: { "docker.io": "" } });
    expect(rendered.pullAuth).toEqual({});
    expect(rendered.containerdAuth).toEqual({ "registry-1.docker.io": basic });
  });

  test("a registry that is also mirrored keeps its own settings as the fallback, in either order", () => {
    const specs = [
      { host: "a.example", plainHttp: true },
      { host: "b.example", mirrorOf: { "a.example": "" } },
    ];
    expect(hosts(render(...specs), "a.example")).toEqual({
      server: "http://a.example",
      host: { "https://b.example": { capabilities: ["pull", "resolve"] } },
    });
    expect(JSON.stringify(render(...specs.toReversed()))).toBe(JSON.stringify(render(...specs)));
  });

  test("two ECR registries each get a provider with their own keys, matched by exact host", () => {
    const registries = [
      toRegistry({ host: ECR, ecr: { accessKeyId: "AKIA1", secretAccessKey: "one" } }),
      toRegistry({ host: OTHER_ECR, ecr: {} }),
    ];
    const rendered = renderRegistries(registries, { arch: "arm64", downloadMirror: "https://m" });
    const { providers } = parseYaml(rendered.credentialProviderConfig);
    expect(providers).toMatchObject([
      {
        name: `ecr-credential-provider-${ECR}`,
        matchImages: [ECR],
        env: [
          { name: "AWS_ACCESS_KEY_ID", value: "AKIA1" },
          { name: "AWS_SECRET_ACCESS_KEY", value: "one" },
        ],
      },
      { name: `ecr-credential-provider-${OTHER_ECR}`, matchImages: [OTHER_ECR], env: [] },
    ]);
    expect(rendered.plugins.map(({ executable }) => executable)).toEqual(providers.map(({ name }) => name));
    const url =
      "https://m/artifacts.k8s.io/binaries/cloud-provider-aws/v1.37.0/linux/arm64/ecr-credential-provider-linux-arm64";
    expect(rendered.plugins[0].download).toMatchObject({ url, checksumUrl: `${url}.sha256`, kind: "binary" });
    expect(rendered.containerdAuth).toEqual({});
  });

  test("any value in ecr.env reaches the kubelet as the same string", () => {
    const values = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("on", "no", "0o7", "1:30", "~", "$A"));
    const survives = (value) => {
      const { credentialProviderConfig } = render({ host: ECR, ecr: { env: { ON: value } } });
      const { env } = parseYaml(credentialProviderConfig, { version: "1.1" }).providers[0];
      expect(env).toEqual([{ name: "ON", value: value.trim() }]);
    };
    fc.assert(fc.property(values, survives), { seed: 4 });
  });
});

describe("a list of registries", () => {
  const a = toRegistry({ host: "a.example", basic, mirrorOf: { "docker.io": "" } });
  const messages = (list) => registryListProblems(list).map(({ path, message }) => `${path.join(".")} ${message}`);

  test("may not declare a host twice, however it is spelled", () => {
    expect(messages([a, toRegistry({ host: " A.example\n" })])).toEqual([
      expect.stringContaining('registries.1 declares "a.example" again, after registries[0]'),
    ]);
  });

  test("may not have two mirrors of one upstream", () => {
    expect(messages([a, toRegistry({ host: "b.example", mirrorOf: { "index.docker.io": "hub" } })])).toEqual([
      expect.stringContaining('mirrors "docker.io", and so does "a.example"'),
    ]);
  });

  test("may not mirror a registry whose tokens the kubelet holds", () => {
    const list = [toRegistry({ host: ECR, ecr: {} }), toRegistry({ host: "m.example", mirrorOf: { [ECR]: "" } })];
    expect(messages(list)).toEqual([expect.stringContaining("would then send to the mirror")]);
  });

  test("says to update the package for a newer format", () => {
    expect(messages([{ ...a, schemaVersion: 2 }])).toEqual([expect.stringContaining("update the package")]);
  });

  test("refuses what no PrivateRegistry made, without showing it", () => {
    const forged = [
      null,
      "a.example",
      { host: "a.example" },
      { ...a, config: a.config.slice(0, -9) },
      { ...a, host: "../x" },
    ];
    const found = messages(forged);
    expect(found).toEqual(forged.map((_, i) => expect.stringContaining(`registries.${i} is not the \`registry\``)));
    expect(found.join()).not.toContain("hunter2");
    expect(messages(a)).toEqual([expect.stringContaining("must be a list")]);
  });

  test("is checked as far as a preview knows it", () => {
    expect([undefined, UNKNOWN, [UNKNOWN, a, { ...a, host: UNKNOWN }]].flatMap(messages)).toEqual([]);
    expect(messages([a, { ...a, config: UNKNOWN }])).toEqual([expect.stringContaining("again")]);
  });

  test("reads version 1 as stacks have stored it", () => {
    const file = '{"url":"https://u/p","checksumUrl":"https://u/p.sha256"}';
    const configs = [
      '{"basic":{"username":"u","password":"p"},"caCertificate":"PEM","plainHttp":true,"mirrorOf":{"docker.io":"hub"}}',
      `{"provider":{"name":"p","version":"1.0.0","files":{"amd64":${file},"arm64":${file}},"env":{"A":"b"}}}`,
    ];
    for (const config of configs) {
      expect(registryConfig({ schemaVersion: 1, host: "a.example", config })).toEqual(JSON.parse(config));
    }
  });
});
