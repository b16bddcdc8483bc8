// SSH connections. The SDK has already filled in the defaults for user, port, dialErrorLimit and perDialTimeout.
const { once } = require("node:events");
const net = require("node:net");
const { setTimeout: sleep } = require("node:timers/promises");
const { promisify } = require("node:util");
const { Client, utils } = require("ssh2");

function parseKey(what, text, passphrase) {
  const key = utils.parseKey(text, passphrase);
  if (key instanceof Error) throw new Error(`failed to parse ${what}: ${key.message}`);
  return key;
}

/** ssh2's settings for one login. What fails here is not retried. */
async function settingsOf({ user: username, password, privateKey, privateKeyPassword, agentSocketPath, hostKey }) {
  const settings = { username, readyTimeout: 0 };
  if (hostKey != null) {
    const pinned = parseKey("host key", hostKey.trim());
    settings.algorithms = { serverHostKey: [pinned.type] };
    settings.hostVerifier = (offered) => offered.equals(pinned.getPublicSSH());
  }
  const methods = [{ type: "none" }];
  if (privateKey != null)
    methods.push({ type: "publickey", key: parseKey("private key", privateKey, privateKeyPassword) });
  if (password != null) {
    const prompt = (_name, _instructions, _language, questions, answer) => answer(questions.map(() => password));
    methods.push({ type: "password", password }, { type: "keyboard-interactive", prompt });
  }
  const agent = agentSocketPath ?? (process.env.SSH_AUTH_SOCK || undefined);
  if (agent !== undefined) {
    // A dead agent is fatal even beside a key, and a live one is not asked when there is a key.
    const socket = net.connect({ path: agent });
    await once(socket, "connect");
    socket.destroy();
    if (privateKey == null) methods.push({ type: "agent", agent });
  }
  return { ...settings, methods: methods.map((method) => ({ ...method, username })) };
}

async function connect({ host, port, perDialTimeout }) {
  const socket = net.connect({ host, port, noDelay: true, timeout: perDialTimeout * 1000 });
  socket.on("timeout", () => socket.destroy(new Error(`dial tcp ${host}:${port}: i/o timeout`)));
  await once(socket, "connect").catch((error) => {
    throw error.code === "ECONNREFUSED" ? new Error(`dial tcp ${host}:${port}: connect: connection refused`) : error;
  });
  return socket.setTimeout(0);
}

const WORDING = {
  "All configured authentication methods failed": "unable to authenticate",
  "Host denied (verification failed)": "host key mismatch",
  "Handshake failed: no matching host key format": "no common algorithm for host key",
};

/** Logs in over an open stream, with no deadline and no keepalives. */
function handshake(sock, { methods, ...settings }) {
  return new Promise((resolve, reject) => {
    const fail = (why) => reject(new Error(`ssh: handshake failed: ssh: ${WORDING[why] ?? why}`));
    const client = new Client();
    client
      .on("ready", () => resolve(client))
      .on("error", (error) => fail(error.message))
      .on("close", () => fail("EOF"))
      .connect({ ...settings, sock, authHandler: [...methods] });
  });
}

/** Retries whatever the error, `limit` times or for ever if that is -1, with pauses that grow from 0.1 s to 5 s. */
async function retry(context, what, limit, attempt) {
  for (let failures = 0; ; failures++) {
    try {
      return await attempt();
    } catch (error) {
      if (limit >= 0 && failures >= limit) throw new Error(`after ${failures} failed attempts: ${error.message}`);
    }
    context.status(`${what} ${failures + 1}/${limit < 0 ? "inf" : limit} failed: retrying`);
    await sleep(Math.min(100 * 1.5 ** failures, 5000), undefined, { signal: context.signal }).catch(() => {
      throw context.signal.reason;
    });
  }
}

const direct = (context, what, login, settings) =>
  retry(context, what, login.dialErrorLimit, async () => handshake(await connect(login), settings));

async function throughProxy(context, { proxy, host, port, dialErrorLimit }, settings) {
  const bastion = await direct(context, "Dial proxy", proxy, await settingsOf(proxy));
  const forward = promisify(bastion.forwardOut).bind(bastion);
  const tunnel = await retry(context, "Dial from proxy", dialErrorLimit, () => forward("0.0.0.0", 0, host, port));
  // The real plugin retries a failed login on the same spent tunnel, so only the first attempt can succeed.
  let first;
  return retry(context, "Dial", dialErrorLimit, () => {
    first ??= handshake(tunnel, settings);
    return first;
  });
}

/** A logged-in ssh2 client for a `connection` input. */
async function dial(context, connection) {
  const settings = await settingsOf(connection);
  if (!connection.proxy) return direct(context, "Dial", connection, settings);
  return throughProxy(context, connection, settings).catch((error) => {
    throw new Error(`proxy: ${error.message}`);
  });
}

module.exports = { dial };
