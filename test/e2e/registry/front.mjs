// Puts logins in front of an anonymous registry, and lets each host serve only the images that it was given.
import { request as forward } from "node:http";
import { pipeline } from "node:stream";

/**
 * `accepts(host, login)` judges a `user:password`. `images()` maps each name here, `host/path:tag`, to the repository
 * that holds it in the registry on `backendPort`. `onPull` hears of each tag that is served: `{ image, login, client }`.
 */
export function createFront({ accepts, images, backendPort, onPull = () => {} }) {
  return (request, reply) => {
    const { host, authorization, accept = "*/*" } = request.headers;
    const login = Buffer.from(authorization?.match(/^Basic (.+)$/)?.[1] ?? "", "base64").toString();
    if (!accepts(host, login))
      return refuse(reply.setHeader("www-authenticate", 'Basic realm="lab"'), 401, "UNAUTHORIZED");

    const { pathname } = new URL(request.url, "https://front");
    if (pathname === "/v2/") return reply.end("{}");
    const [, path, kind, reference] = /^\/v2\/(.+)\/(manifests|blobs)\/([^/]+)$/.exec(pathname) ?? [];
    const byDigest = reference?.startsWith("sha256:");
    const [image, repository] =
      Object.entries(images()).find(([name]) =>
        byDigest ? name.startsWith(`${host}/${path}:`) : name === `${host}/${path}:${reference}`,
      ) ?? [];
    if (!image) return refuse(reply, 404, "NAME_UNKNOWN");

    const target = { host: "127.0.0.1", port: backendPort, path: `/v2/${repository}/${kind}/${reference}` };
    const headers = { accept, ...(request.headers.range && { range: request.headers.range }) };
    forward({ ...target, method: request.method, headers }, (result) => {
      if (!byDigest && result.statusCode === 200) onPull({ image, login, client: request.socket.remoteAddress });
      pipeline(result, reply.writeHead(result.statusCode, result.headers), () => {});
    })
      .on("error", () => reply.destroy())
      .end();
  };
}

function refuse(reply, status, code) {
  reply.writeHead(status, { "content-type": "application/json" }).end(JSON.stringify({ errors: [{ code }] }));
}
