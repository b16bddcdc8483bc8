// An SSH server on 127.0.0.1 that runs nothing. It counts what it is sent, and answers as a test tells it to.
import { once } from "node:events";
import { connect, createServer } from "node:net";
import { Server, utils } from "ssh2";
import { onTestFinished } from "vitest";
import { HOST } from "./sshd";

export const RIGHT = "right";
const newKey = () => utils.generateKeyPairSync("ecdsa", { bits: 256 }).private;
export const KEY = newKey();

/**
 * `methods` are those that it offers, and `works` those that take the right password. `keyFrom` is the first connection
 * whose key it accepts, and `dropFrom` the first that it drops.
 */
export async function pickyServer(given = {}) {
  const how = { methods: ["password", "keyboard-interactive", "publickey"], reply: { stdout: "hello\n" }, ...given };
  const seen = { connections: 0, passwords: 0, newPasswords: 0 };

  function authenticate(context) {
    const refuse = () => context.reject(how.methods);
    const judge = (password) => {
      seen.passwords++;
      if (password !== RIGHT || !(how.works ?? how.methods).includes(context.method)) return refuse();
      if (!how.expired) return context.accept();
      context.prompt("Current password: ", (answers) => {
        if (answers[0]) seen.newPasswords++;
        refuse();
      });
    };
    if (!how.methods.includes(context.method)) return refuse();
    if (context.method === "password") return judge(context.password);
    if (context.method === "publickey") return seen.connections >= how.keyFrom ? context.accept() : refuse();
    context.prompt("Password: ", (answers) => Array.isArray(answers) && judge(answers[0]));
  }

  function reply(stream) {
    stream.resume().write(how.reply.stdout ?? "");
    stream.stderr.write(how.reply.stderr ?? "");
    stream.exit(how.reply.status ?? 0);
    stream.end();
  }

  const ssh = new Server({ hostKeys: [newKey()], banner: how.banner }, (client) => {
    client.on("error", () => {}).on("authentication", (context) => authenticate(context));
    client.on("session", (accept) => accept().on("exec", (start) => reply(start())));
    client.on("tcpip", (accept, _, { destPort }) => {
      const stream = accept();
      stream.pipe(connect(destPort, HOST).on("error", () => {})).pipe(stream);
    });
  });
  const listener = createServer((socket) => {
    socket.on("error", () => {});
    if (++seen.connections >= how.dropFrom) socket.resume().end();
    else ssh.injectSocket(socket);
  }).listen(0, HOST);
  await once(listener, "listening");
  onTestFinished(() => void listener.close());
  const { port } = listener.address();
  return {
    how,
    seen,
    target: (ssh = {}) => ({ name: "w1", host: HOST, ssh: { port, dialErrorLimit: 3, ...ssh } }),
    asBastion: (ssh) => ({ host: HOST, port, ...ssh }),
  };
}
