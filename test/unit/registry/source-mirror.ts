import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { posix } from "node:path";

/** A program that answers as kubeadm does, with tags that no table of the product could hold. */
export const fakeKubeadm = (version: string) => `#!/bin/sh
[ "$1" = version ] && exec echo v${version}
echo 'a warning' >&2
main=$(sed -n 's/^imageRepository: //p' "$5")
dns=$(sed -n 's/^  imageRepository: //p' "$5")
echo "\${main:-registry.k8s.io}/pause:9.9"
echo "\${dns:-registry.k8s.io/coredns}/coredns:v8.8"
`;

/** A mirror on loopback that holds these downloads, and that a test can make misbehave. */
export async function sourceMirror(downloads) {
  const files = new Map<string, string>();
  for (const { name, version, url, checksumUrl } of downloads) {
    const body = name === "kubeadm" ? fakeKubeadm(version) : `${url}\n`.repeat(50);
    const [path, sums] = [url, checksumUrl].map((address) => address.replace("https://", ""));
    const line = `${createHash("sha256").update(body).digest("hex")}  ${posix.basename(path)}\n`;
    files.set(path, body).set(sums, (files.get(sums) ?? "") + line);
  }
  const mirror = { files, requests: [], ranges: true, cutOff: "", url: "", close: () => server.close() };
  const server = createServer((request, reply) => {
    const path = request.url.slice(1);
    const { range, authorization } = request.headers;
    const body = files.get(path);
    mirror.requests.push({ path, range, authorization });
    if (body === undefined) return reply.writeHead(404).end();
    if (path === mirror.cutOff) {
      return reply.writeHead(200, { "content-length": body.length }).write(body.slice(0, 100), () => reply.destroy());
    }
    if (!range || !mirror.ranges) return reply.end(body);
    const from = Number(range.match(/\d+/));
    if (from >= body.length) return reply.writeHead(416).end();
    reply.writeHead(206, { "content-range": `bytes ${from}-${body.length - 1}/${body.length}` }).end(body.slice(from));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  mirror.url = `http://127.0.0.1:${server.address().port}`;
  return mirror;
}
