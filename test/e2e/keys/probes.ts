// Questions about a cluster's keys.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { etcdctl } from "../harness/cluster";

export const certificatesIn = (pem) => pem.match(/-----BEGIN CERTIFICATE-----[^-]+-----END CERTIFICATE-----\n/g);

/** The names of the keys with which etcd holds the Secrets. One in clear counts as "none". */
export async function keysOfSecrets(lab, member) {
  const { kvs } = JSON.parse(await etcdctl(lab, member, "get /registry/secrets/ --prefix -w json"));
  return [...new Set(kvs.map(({ value }) => /^k8s:enc:secretbox:v1:([\w-]+):/.exec(atob(value))?.[1] ?? "none"))];
}

/** The names of the keys that a member's API server has, the one that writes first. */
export async function keysOfMember(lab, member) {
  const [{ providers }] = parse(await lab.ssh(member, "cat /etc/kubernetes/pki/encryption.yaml")).resources;
  return providers.flatMap(({ secretbox }) => secretbox?.keys.map(({ name }) => name) ?? []);
}

/** Saves a kubeconfig, and returns a function that runs kubectl with it and gives its status and output. */
export function kubectlWith(lab, name, text) {
  const path = join(lab.folder, `${name}.kubeconfig`);
  writeFileSync(path, text);
  return (...args) => lab.spawn(["kubectl", "--kubeconfig", path, ...args]).done;
}

/** The HTTP status of a request. The server's certificate is not checked, so that only the login is in question. */
export function statusOf(lab, url, ...curlArguments) {
  return lab.run(["curl", "-sk", "-m", "10", "-o", "/dev/null", "-w", "%{http_code}", ...curlArguments, url]);
}

/** curl's arguments for the login of a kubeconfig. */
export function loginOf(lab, name, kubeconfig) {
  const { user } = parse(kubeconfig).users[0];
  const path = join(lab.folder, `${name}.pem`);
  writeFileSync(path, atob(user["client-certificate-data"]) + atob(user["client-key-data"]));
  return ["--cert", path];
}
