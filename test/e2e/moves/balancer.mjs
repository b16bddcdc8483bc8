// A TCP load balancer in front of API servers: node balancer.mjs HOST PORT SERVER...
import { connect, createServer } from "node:net";

const [host, port, ...servers] = process.argv.slice(2);
let turn = 0;

function forward(client, triesLeft) {
  const server = connect({ host: servers[turn++ % servers.length], port: 6443 });
  const tryNext = () => (triesLeft > 0 ? forward(client, triesLeft - 1) : client.destroy());
  server.once("error", tryNext).once("connect", () => {
    server.off("error", tryNext).on("error", () => client.destroy());
    client
      .on("close", () => server.destroy())
      .pipe(server)
      .pipe(client);
  });
}

createServer((client) =>
  forward(
    client.on("error", () => client.destroy()),
    servers.length,
  ),
).listen(Number(port), host);
