// Reads a ConfigMap five times a second, each time on a new connection and with no retry, until it is told to stop.
// Its arguments are a kubeconfig and an address. It prints a line for each request: "ok", or when and how it failed.
const { readFileSync } = require("node:fs");
const { get } = require("node:https");
const { text } = require("node:stream/consumers");
const { createSecureContext } = require("node:tls");
const { parse } = require("yaml");

const [kubeconfig, address] = process.argv.slice(2);
const { clusters, users } = parse(readFileSync(kubeconfig, "utf8"));
const secureContext = createSecureContext({
  ca: atob(clusters[0].cluster["certificate-authority-data"]),
  cert: atob(users[0].user["client-certificate-data"]),
  key: atob(users[0].user["client-key-data"]),
});
const url = `https://${address}/api/v1/namespaces/default/configmaps/kube-root-ca.crt`;

async function ask() {
  const options = { secureContext, agent: false, signal: AbortSignal.timeout(2000) };
  const response = await new Promise((resolve, reject) => get(url, options, resolve).on("error", reject));
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(`${response.statusCode} ${body.slice(0, 200).trim()}`);
}

const timer = setInterval(() => {
  const time = new Date().toISOString().slice(11, 22);
  ask().then(
    () => console.log("ok"),
    (error) => console.log(`${time} ${error.message.replaceAll("\n", " ")}`),
  );
}, 200);
process.on("SIGTERM", () => clearInterval(timer));
