// Runs the scenario's servers on one address: registries on 443, AWS on 8081 and the file mirror on 8080.
// The test steers them through FOLDER/settings.json, read at each request, and watches FOLDER/events.jsonl.
import { once } from "node:events";
import { appendFileSync, createReadStream, readFileSync, statSync } from "node:fs";
import http from "node:http";
import https from "node:https";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { createSecureContext } from "node:tls";
import { createAws } from "./aws.mjs";
import { createFront } from "./front.mjs";

const [folder, address] = process.argv.slice(2);
const read = (name) => readFileSync(join(folder, name), "utf8");
const settings = () => JSON.parse(read("settings.json"));
const record = (type) => (event) =>
  appendFileSync(join(folder, "events.jsonl"), `${JSON.stringify({ type, ...event })}\n`);

const aws = createAws({ ...settings().aws, onToken: record("token") });
const front = createFront({
  accepts: (host, login) => (host in settings().logins ? settings().logins[host] === login : aws.accepts(host, login)),
  images: () => settings().images,
  backendPort: 5000,
  onPull: record("pull"),
});

function files(request, reply) {
  const path = join(folder, "mirror", new URL(request.url, "http://files").pathname);
  if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return reply.writeHead(404).end();
  record("file")({ path: request.url.slice(1) });
  pipeline(createReadStream(path, { highWaterMark: 1 << 20 }), reply, () => {});
}

const SNICallback = (host, done) =>
  done(null, createSecureContext({ key: read(`${host}.key`), cert: read(`${host}.crt`) }));
const servers = [
  https.createServer({ SNICallback }, front).listen(443, address),
  http.createServer(files).listen(8080, address),
  http.createServer(aws.handle).listen(8081, address),
];
await Promise.all(servers.map((server) => once(server, "listening")));
console.log("listening");
