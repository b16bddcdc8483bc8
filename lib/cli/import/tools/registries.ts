// Registries, their logins and their mirrors, as the arguments of PrivateRegistry.

import type { Args, Draft } from "../draft";
import type { Entry } from "../files/entry";
import { camelCase, Lookup } from "../lookup";

/** The registry at a URL or a `host/path`, which is added to the draft if it is new, and the path. */
export function registryAt({ registries }: Draft, url: string): [registry: Args, path: string] {
  const [place = "", ...path] = url
    .replace(/^\w+:\/\//, "")
    .replace(/^.*@/, "")
    .split("/");
  const host = /^(index|registry-1)\.docker\.io$/.test(place) ? "docker.io" : place;
  let registry = registries.find((one) => one.host === host);
  if (!registry) {
    registry = { host, plainHttp: url.startsWith("http://") || undefined };
    registries.push(registry);
  }
  const [, username, password] = /^(?:\w+:\/\/)?([^:/]*):(?!\/\/)(.*)@/.exec(url) ?? [];
  if (password) registry.basic = { username, password };
  return [
    registry,
    path
      .filter(Boolean)
      .join("/")
      .replace(/^v2(\/|$)/, ""),
  ];
}

export function addMirror(draft: Draft, upstream: string, url: string): void {
  const [registry, path] = registryAt(draft, url);
  if (registry.host !== upstream) registry.mirrorOf = { ...(registry.mirrorOf as Args), [upstream]: path };
}

export function addLogin(draft: Draft, url: string, user: Entry, password: Entry): void {
  if (!user.isGiven && !password.isGiven) return;
  const [registry] = registryAt(draft, url);
  const asked = (kind: "config" | "secret", what: string): Lookup =>
    new Lookup(kind, camelCase(`${what} of ${registry.host}`), `the ${what} for ${registry.host}`);
  registry.basic = {
    username: user.text() ?? asked("config", "user"),
    password: password.secret() ?? asked("secret", "password"),
  };
}
