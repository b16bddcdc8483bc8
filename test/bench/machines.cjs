// Simulated machines: one SSH server that answers each step as a blank machine would, and does none of the work.
// Its arguments are a folder with the lab's key, and the port. It prints a line for each step.
const { execFileSync } = require("node:child_process");
const { randomBytes } = require("node:crypto");
const { readFileSync } = require("node:fs");
const { join } = require("node:path");
const { text } = require("node:stream/consumers");
const { gunzipSync } = require("node:zlib");
const { Server } = require("ssh2");

const [folder, port] = process.argv.slice(2);
const hex = (bytes) => randomBytes(bytes).toString("hex");
const keyFile = join(folder, "simulated.key");
const request = [
  "req",
  "-x509",
  "-newkey",
  "rsa:2048",
  "-nodes",
  "-days",
  "365",
  "-subj",
  "/CN=kubernetes",
  "-keyout",
  keyFile,
];
const certificate = execFileSync("openssl", request, { stdio: "pipe" }).toString("base64");
const key = readFileSync(keyFile, "base64");
const encryption = `resources: [{resources: [secrets], providers: [{secretbox: {keys: [{name: key1, secret: "${hex(22)}"}]}}]}]`;
const machines = new Map();

const kept = (names) => names.map((name) => `keep=${machines.get(name).nonce}`);

// Each answer is as long as a real one, since it stays in state.
const ANSWERS = {
  prepare({ name, address }) {
    machines.set(name, { nonce: machines.get(name)?.nonce ?? hex(16), address });
    const facts = ["state=blank", "pauseImage=registry.k8s.io/pause:3.10.2", "drainDue=no"];
    return [
      `nonce=${machines.get(name).nonce}`,
      `nodeIP=${address}`,
      `stamp=${hex(8)}`,
      "preparedAt=2030-01-01T00:00:00Z",
      `token=${hex(3)}.${hex(8)}`,
      ...facts,
    ];
  },
  init: ({ name }) => [`cluster=${hex(16)}`, `nonce=${machines.get(name).nonce}`, `caCertificate=${certificate}`],
  admit: ({ nodes, controlPlane }) => [
    `stamp=${hex(8)}`,
    ...kept(nodes),
    ...(controlPlane ? ["ca", "front-proxy-ca", "etcd/ca", "sa"] : []).flatMap((name) => [
      `pki=${name}.crt ${certificate}`,
      `pki=${name}.key ${key}`,
    ]),
    ...(controlPlane ? [`pki=encryption.yaml ${btoa(encryption)}`] : []),
  ],
  claim: () => [],
  claim_pool: () => [],
  remove: ({ nodes }) => kept(nodes),
  wipe: () => ["result=blank"],
  join: () => [],
  converge: () => [],
  network: () => [],
  settle: ({ nodes, controlPlane }) => [
    ...nodes.map((name) => `node=${name} ${hex(18)} ${machines.get(name).address} v1.36.8 True yes `),
    ...kept(nodes),
    ...(controlPlane ? [`clientCertificate=${certificate}`, `clientKey=${key}`, "expiry=2030-01-01T00:00:00Z"] : []),
  ],
};

const PROGRESS = {
  prepare: ["checking the machine", "downloading and verifying programs", "pulling images", "restarting containerd"],
  join: ["joining the cluster"],
};

async function answer(channel, address) {
  const sent = await text(channel.iterator({ destroyOnReturn: false }));
  const [, step] = /step_(\w+)\n}\n$/.exec(sent);
  const packed = /^PACKED=\$\(echo (\S+)/m.exec(sent)?.[1];
  const input = packed ? gunzipSync(Buffer.from(packed, "base64")).toString() : sent;
  const [, name] = /^NODE_NAME='(.*)'$/m.exec(input);
  const nodes = /^NODES=\((.*)\)$/m.exec(input)?.[1].match(/[^' ]+/g) ?? [];
  console.log(step, name);
  for (const line of PROGRESS[step] ?? []) channel.stderr.write(`${name}: ${line}\n`);
  const lines = ANSWERS[step]({ name, address, nodes, controlPlane: input.includes("\nROLE='control-plane'\n") });
  channel.write(lines.map((line) => `${line}\n`).join(""));
  channel.exit(0);
  channel.end();
}

const server = new Server({ hostKeys: [readFileSync(join(folder, "id"))] }, (client) => {
  client.setNoDelay(true);
  client.on("error", () => {});
  client.on("authentication", (login) => (login.method === "publickey" ? login.accept() : login.reject(["publickey"])));
  client.on("session", (accept) => accept().on("exec", (start) => answer(start(), client._sock.localAddress)));
});
server.listen(Number(port), "0.0.0.0", () => console.log("listening"));
