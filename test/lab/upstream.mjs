// Answers for upstream's hosts inside the lab: release files from the mirror folder, images from the local registry.
// Kubernetes' programs and etcd's are the versions that their addresses name; the others are the lab's one build of each.
import { createReadStream, existsSync, readFileSync } from "node:fs";
import { request } from "node:http";
import { createServer } from "node:https";
import { basename, join } from "node:path";
import { pipeline } from "node:stream";

const [folder, address] = process.argv.slice(2);
const arch = process.arch === "x64" ? "amd64" : process.arch;
const github = (project) => `github.com/${project}/releases/download/v(?<v>[0-9.]+)`;

// A file's address, its name in the mirror folder, and where its checksum is published.
const releases = [
  [`dl.k8s.io/release/v(?<v>[0-9a-z.-]+)/bin/linux/${arch}/(?<name>kube[a-z]+)`, "$<name>-$<v>", ".sha256"],
  [`${github("containerd/containerd")}/containerd-static-\\k<v>-linux-${arch}.tar.gz`, "containerd", ".sha256sum"],
  [`${github("opencontainers/runc")}/runc.${arch}`, "runc"],
  [`${github("containernetworking/plugins")}/cni-plugins-linux-${arch}-v\\k<v>.tgz`, "cni-plugins", ".sha256"],
  [`${github("kubernetes-sigs/cri-tools")}/crictl-v\\k<v>-linux-${arch}.tar.gz`, "crictl", ".sha256"],
  [`${github("etcd-io/etcd")}/etcd-v\\k<v>-linux-${arch}.tar.gz`, "etcd-$<v>"],
  [
    `artifacts.k8s.io/binaries/cloud-provider-aws/v[0-9.]+/linux/${arch}/ecr-credential-provider-linux-${arch}`,
    "ecr-credential-provider",
    ".sha256",
  ],
];

function find(url) {
  for (const [pattern, name, suffix] of releases) {
    const whole = new RegExp(`^${pattern}$`);
    const path = join(folder, "mirror", url.replace(whole, name));
    if (whole.test(url) && existsSync(path)) return { path, suffix };
  }
}

/** The text of a checksum file, in the form that its project publishes. */
function checksums(url) {
  const listed = url
    .replace(/runc\.sha256sum$/, `runc.${arch}`)
    .replace(/(v[0-9.]+)\/SHA256SUMS$/, `$1/etcd-$1-linux-${arch}.tar.gz`);
  const file = listed.replace(/\.sha256(sum)?$/, "");
  const release = find(file);
  if (!release || file === url || (listed === url && url !== file + release.suffix)) return;
  const digest = readFileSync(join(release.path, "sha256"), "utf8").trim();
  if (listed !== url) return `${"0".repeat(64)}  another-file\n${digest}  ${basename(file)}\n`;
  return /containerd|cni-plugins/.test(url) ? `${digest}  ${basename(file)}\n` : digest;
}

function answer(incoming, reply) {
  const { method, headers, url: path } = incoming;
  if (path.startsWith("/v2/")) {
    const onward = request({ host: "127.0.0.1", port: 5000, method, path, headers }, (result) =>
      pipeline(result, reply.writeHead(result.statusCode, result.headers), () => {}),
    );
    onward.on("error", () => reply.destroy());
    return incoming.pipe(onward);
  }
  const release = find(headers.host + path);
  if (release)
    return pipeline(createReadStream(join(release.path, "file"), { highWaterMark: 1 << 20 }), reply, () => {});
  const text = checksums(headers.host + path);
  reply.writeHead(text ? 200 : 404).end(text);
}

const tls = { key: readFileSync(join(folder, "upstream.key")), cert: readFileSync(join(folder, "upstream.crt")) };
createServer(tls, answer).listen(443, address);
