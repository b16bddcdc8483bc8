// What version 0.1.0 handed to programs: outputs that other stacks read, and manifests that users commit.
import { X509Certificate } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { loadAwsMachines } from "../../../lib/aws/manifests/load";
import { workerPoolProblems } from "../../../lib/cluster/validate/worker-pool";
import { registryConfig } from "../../../lib/registry/registry";
import { lines } from "../arguments/arguments";
import { scratch } from "../aws/fixtures";
import { fixture, fixturePath, jsonFixture } from "./fixtures";

const cluster = jsonFixture("cluster.json");
const poolProblems = (args) => lines(workerPoolProblems({ cluster, nodes: { w9: { host: "192.0.2.29" } }, ...args }));

describe("a stored Cluster", () => {
  it("is accepted by a pool", () => {
    expect(poolProblems({})).toEqual([]);
  });

  it.each([
    ["version", { version: "1.38.0" }, "1.37.3"],
    ["members", { nodes: { w9: { host: "w9", nodeIP: "192.0.2.12" } } }, 'control-plane node "cp2"'],
    ["pod subnet", { nodes: { w9: { host: "w9", nodeIP: "10.244.0.9" } } }, "10.244.0.0/16"],
  ])("tells a pool its %s", (_, args, message) => {
    expect(poolProblems(args)).toEqual([expect.stringContaining(message)]);
  });

  it("is refused in an unknown format", () => {
    const problems = poolProblems({ cluster: { ...cluster, schemaVersion: 99 } });
    expect(problems).toEqual([expect.stringMatching(/schemaVersion 99.*update pulumi-kubeadm/)]);
  });
});

describe("a stored Registry", () => {
  const [basic, ecr, plainHttp] = ["basic", "ecr", "plain-http"].map((kind) => jsonFixture(`registry-${kind}.json`));

  it("is accepted by a pool", () => {
    expect(poolProblems({ registries: [basic, ecr, plainHttp] })).toEqual([]);
  });

  it("keeps its password, CA and mirrors", () => {
    const { caCertificate, ...rest } = registryConfig(basic);
    expect(new X509Certificate(caCertificate).subject).toBe("CN=registry.example.com");
    expect(rest).toEqual({
      basic: { username: "robot$cluster", password: `it's a "throwaway"` },
      mirrorOf: { "docker.io": "hub-cache", "quay.io": "" },
    });
  });

  it("keeps its credential plugin", () => {
    const download = (arch) => {
      const url = `https://artifacts.k8s.io/binaries/cloud-provider-aws/v1.37.0/linux/${arch}/ecr-credential-provider-linux-${arch}`;
      return { url, checksumUrl: `${url}.sha256` };
    };
    expect(registryConfig(ecr).provider).toEqual({
      name: "ecr-credential-provider",
      version: "1.37.0",
      files: { amd64: download("amd64"), arm64: download("arm64") },
      env: { AWS_ACCESS_KEY_ID: "THROWAWAY", AWS_REGION: "eu-west-1", AWS_SECRET_ACCESS_KEY: "throwaway/secret+key" },
    });
  });

  it("keeps plain HTTP", () => {
    expect(registryConfig(plainHttp)).toEqual({ plainHttp: true });
  });

  it("is refused in an unknown format", () => {
    const problems = poolProblems({ registries: [{ ...basic, schemaVersion: 99 }] });
    expect(problems).toEqual([expect.stringMatching(/schemaVersion 99.*update the package/)]);
  });
});

describe("a stored AWS machine manifest", () => {
  it("loads with the required fields alone, and with all", () => {
    const required = { instanceType: "m7i.large", ami: "ami-0123456789abcdef0", subnet: "a" };
    expect(loadAwsMachines(fixturePath("machines"))).toEqual({
      "worker-001": required,
      "worker-002": {
        ...required,
        subnet: "b",
        rootVolumeGiB: 100,
        publicIp: true,
        privateIp: "192.0.2.42",
        userData: "#cloud-config\npackages: [nfs-common]\n",
        tags: { Team: "shop" },
        labels: { "example.com/spot": "no" },
        taints: [
          { key: "gpu", value: "yes", effect: "NoSchedule" },
          { key: "spot", effect: "NoExecute" },
        ],
        offline: true,
      },
    });
  });

  it("is refused in an unknown format", () => {
    const folder = scratch();
    const newer = fixture("machines/worker-001.yaml").replace("pulumi-kubeadm/v1", "pulumi-kubeadm/v99");
    writeFileSync(join(folder, "worker-001.yaml"), newer);
    expect(() => loadAwsMachines(folder)).toThrow(/v99.*update pulumi-kubeadm/);
  });
});
