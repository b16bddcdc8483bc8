// The API server's settings that meet the package's own.
import { expect, test } from "vitest";
import type { Site } from "./site";

const FOLDER = "/etc/kubernetes/mine";
const API_VERSION = "apiserver.config.k8s.io/v1";
const ONLY_PROBES = {
  apiVersion: API_VERSION,
  kind: "AuthenticationConfiguration",
  anonymous: { enabled: true, conditions: [{ path: "/livez" }, { path: "/readyz" }] },
};

function encryption(...secrets) {
  const keys = secrets.map(([name, secret]) => ({ name, secret }));
  return {
    apiVersion: API_VERSION,
    kind: "EncryptionConfiguration",
    resources: [{ resources: ["secrets"], providers: [{ secretbox: { keys } }] }],
  };
}

export function ownSettings(site: Site) {
  /** Each flag names a file with its object in it. */
  function withFileFlags(objects) {
    const path = (name) => `${FOLDER}/${name}.json`;
    const files = Object.entries(objects).map(([name, object]) => [path(name), { content: JSON.stringify(object) }]);
    const extraArgs = Object.keys(objects).map((name) => ({ name, value: path(name) }));
    const extraVolumes = [{ name: "mine", hostPath: FOLDER, mountPath: FOLDER, pathType: "DirectoryOrCreate" }];
    return {
      controlPlane: {
        files: { ...site.controlPlane.files, ...Object.fromEntries(files) },
        apiServer: { extraArgs, extraVolumes },
      },
    };
  }
  const MINE = ["mine", btoa("k".repeat(32))];

  test("refuses an encryption configuration without the cluster's key, and says in `status` that the run did not finish", async () => {
    const output = await site.trying(withFileFlags({ "encryption-provider-config": encryption(MINE) })).fails();
    expect(output).toContain(
      "cp1: [StoredData] the Secrets are encrypted with the key in /etc/kubernetes/pki/encryption.yaml",
    );
    expect(output).not.toContain("restarting kube-apiserver");
    const { stdout } = await site.stack.cli("status");
    expect(stdout).toContain("cp1: The last run did not finish");
    expect(stdout).not.toContain("differs");
  });

  test("takes one with that key into its backups, and lets only the probes in without a login", async () => {
    const { lab, stack } = site;
    await stack.kubectl("create", "secret", "generic", "login", "--from-literal=word=precious");
    const [, ours] = (await lab.ssh("cp1", "cat /etc/kubernetes/pki/encryption.yaml")).match(/secret: "(.*?)"/);
    const own = encryption(MINE, ["key1", ours]);
    await site.edit(withFileFlags({ "encryption-provider-config": own, "authentication-config": ONLY_PROBES })).up();
    expect(atob((await stack.get("secret/login")).data.word)).toBe("precious");
    expect(await lab.ssh("cp1", "curl -sk -o /dev/null -w '%{http_code}' https://127.0.0.1:6443/version")).toBe("401");
    const backup = (await stack.cli("backup")).stdout.trim();
    expect(JSON.parse(await lab.run(["tar", "-xzOf", backup, "pki/own-encryption.yaml"]))).toEqual(own);
  });
}
