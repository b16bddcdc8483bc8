import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { allReady, containersOn, deploy, onNode, pod, readiness, TOOLBOX } from "./harness/cluster";
import { startLab } from "./harness/lab";
import { createStack } from "./harness/stack";
import { HARBOR, KEYS, KEYS_ECR, ROLE_ECR, startSite } from "./registry/site";

const MACHINES = ["cp1", "w1"];
const REPOSITORY = `${KEYS_ECR}/k8s`;
const [OLD_PASSWORD, NEW_PASSWORD] = ["first-password", 'second-password: "$HOME" \\ é'];

// The control plane has the first registry alone, and the pool all of them.
function program({ cluster, kubeadm }, { registries, downloadMirror, controlPlane, pool }) {
  const all = Object.entries(registries).map(([name, args]) => new kubeadm.PrivateRegistry(name, args).registry);
  return cluster({
    controlPlane: { ...controlPlane, downloadMirror, registries: all.slice(0, 1) },
    pools: { general: { ...pool, downloadMirror, registries: all } },
  });
}

describe("a cluster without internet whose own images are in ECR", () => {
  let lab, site, stack, listed;

  function declare({ password, withRole }) {
    site.setLogin(HARBOR, `robot:${password}`);
    const registries = {
      keys: { host: KEYS_ECR, ecr: { ...KEYS, env: site.awsEnv } },
      ...(withRole && { role: { host: ROLE_ECR, ecr: { env: site.awsEnv } } }),
      harbor: {
        host: HARBOR,
        basic: { username: "robot", password },
        caCertificate: site.privateCA,
        mirrorOf: { "quay.io": "quay-cache" },
      },
    };
    const controlPlane = { nodes: lab.nodes("cp1"), imageRepository: REPOSITORY };
    const data = { registries, downloadMirror: site.downloadMirror, controlPlane, pool: { nodes: lab.nodes("w1") } };
    return stack.write(data, program).up();
  }

  /** Runs a new image on the worker with no pull secret, and returns the login with which it was pulled. */
  async function pulledWith(name, host, storedAt = host) {
    const stored = `${storedAt}/apps/${name}:1`;
    site.copy(TOOLBOX, stored);
    const workload = pod(name, onNode("w1"));
    workload.spec.containers[0].image = `${host}/apps/${name}:1`;
    await deploy(stack, workload);
    return site.events("pull").find(({ image }) => image === stored).login;
  }

  const tokenOf = (login) => site.events("token").find(({ password }) => login === `AWS:${password}`);
  const filesWith = (machine, text) =>
    lab.ssh(machine, "grep -rlsF -f - /etc /root /home /tmp /{opt,var/lib}/pulumi-kubeadm /var/lib/kubelet || true", {
      input: text,
    });

  beforeAll(async () => {
    lab = await startLab("registry", MACHINES, ["ecr"]);
    site = await startSite(lab);
    stack = await createStack(lab);
  });
  afterAll(() => lab?.down());

  test("comes up from mirrors that hold only what `artifacts` lists, and needs all of it", async () => {
    listed = await site.download("--version", lab.versions[0], "--image-repository", REPOSITORY);
    for (const { source, target } of listed.images) site.copy(source, target);
    for (const machine of MACHINES) {
      expect(await lab.ssh(machine, "grep -cE 'k8s.io|github.com|ghcr.io|docker.io' /etc/hosts || true")).toBe("0");
    }

    await declare({ password: OLD_PASSWORD, withRole: true });

    expect(await readiness(stack)).toEqual(allReady(...MACHINES));
    await stack.kubectl("rollout", "status", "-n", "kube-system", "deployment/coredns", "--timeout=180s");
    const each = (items, field) => new Set(items.map((item) => item[field]));
    expect(each(site.events("file"), "path")).toEqual(each(listed.files, "path"));
    expect(each(site.events("pull"), "image")).toEqual(each(listed.images, "target"));
  });

  test("runs its sandboxes on the pause image that kubeadm named there, pinned", async () => {
    const pause = listed.images.find(({ path }) => path.startsWith("pause:")).target;
    expect(stack.outputs.pauseImage).toBe(pause);
    for (const machine of MACHINES) {
      const sandboxes = await lab.ssh(machine, "ctr -n k8s.io containers list | grep -o '[^ ]*pause[^ ]*' | sort -u");
      expect(sandboxes).toBe(pause);
      expect(JSON.parse(await lab.ssh(machine, `crictl inspecti ${pause}`)).status.pinned).toBe(true);
    }
  });

  test("pulls with static keys and with the instance role, also after the first tokens have expired", async () => {
    const first = [await pulledWith("keys-1", KEYS_ECR), await pulledWith("role-1", ROLE_ECR)].map(tokenOf);
    expect(first.map(({ via }) => via)).toEqual(["keys", "role"]);

    const expiry = Math.max(...first.map(({ expiresAt }) => expiresAt));
    await sleep(expiry + 1000 - Date.now());
    const status = `curl -s -o /dev/null -w '%{http_code}' -u AWS:${first[0].password} https://${KEYS_ECR}/v2/`;
    expect(await lab.ssh("w1", status)).toBe("401");

    const later = [await pulledWith("keys-2", KEYS_ECR), await pulledWith("role-2", ROLE_ECR)].map(tokenOf);
    expect(later.map(({ via }) => via)).toEqual(["keys", "role"]);
    for (const { expiresAt } of later) expect(expiresAt).toBeGreaterThan(expiry);
  });

  test("keeps no token on any machine", async () => {
    const tokens = site.events("token").flatMap(({ password }) => [password, btoa(`AWS:${password}`)]);
    for (const machine of MACHINES) expect(await filesWith(machine, tokens.join("\n")), machine).toBe("");
  });

  test("pulls from a registry with a password and a private CA, and through it as a mirror", async () => {
    await expect(lab.ssh("w1", `curl -sS https://${HARBOR}/v2/`)).rejects.toThrow("SSL certificate problem");
    expect(await pulledWith("direct-1", HARBOR)).toBe(`robot:${OLD_PASSWORD}`);
    expect(await pulledWith("mirrored-1", "quay.io", `${HARBOR}/quay-cache`)).toBe(`robot:${OLD_PASSWORD}`);
    expect(await filesWith("cp1", OLD_PASSWORD)).toBe("");
  });

  test("rotates that password and drops a registry, restarting no pod and leaving neither behind", async () => {
    const running = () => containersOn(lab, MACHINES);
    const before = await running();
    const gone = [OLD_PASSWORD, btoa(`robot:${OLD_PASSWORD}`), `ecr-credential-provider-${ROLE_ECR}`];
    expect(await filesWith("w1", OLD_PASSWORD)).toContain("/etc/containerd/config.toml");

    await declare({ password: NEW_PASSWORD, withRole: false });

    expect(await running()).toEqual(before);
    expect(await filesWith("w1", gone.join("\n"))).toBe("");
    expect(await lab.ssh("w1", `find /etc -name '*${ROLE_ECR}*'`)).toBe("");
    expect(await pulledWith("direct-2", HARBOR)).toBe(`robot:${NEW_PASSWORD}`);
    expect(await pulledWith("mirrored-2", "quay.io", `${HARBOR}/quay-cache`)).toBe(`robot:${NEW_PASSWORD}`);
    expect(tokenOf(await pulledWith("keys-3", KEYS_ECR)).via).toBe("keys");
    // The restarted kubelet has been at work by now, so a late restart would show too.
    expect((await running()).flat()).toEqual(expect.arrayContaining(before.flat()));
  });

  test("shows no password, key or token in the output or the state file", () => {
    const text = stack.printed() + readFileSync(stack.stateFile, "utf8");
    const secrets = [OLD_PASSWORD, "second-password", KEYS.secretAccessKey, "ecr-token-"];
    expect(secrets.filter((secret) => text.includes(secret))).toEqual([]);
  });
});
