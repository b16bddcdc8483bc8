import semver from "semver";
import type { IngressController } from "./args";

/** Named by tag, because a mirror that copies one architecture changes the digest. */
export const INGRESS_IMAGES: Record<IngressController, string> = {
  "ingress-nginx": "registry.k8s.io/ingress-nginx/controller:v1.15.1",
  "nginx-ingress": "docker.io/nginx/nginx-ingress:5.5.4",
};

/** The release that an image's tag names, if it names one. A suffix, as in `v1.15.1-hardened`, is ignored. */
export function imageVersion(image: string): string | undefined {
  const tag = /:v?(\d+\.\d+\.\d+)[^:/]*$/.exec(image.split("@")[0] ?? "");
  return semver.valid(tag?.[1]) ?? undefined;
}

/** Whether an image is known to lie in a range of releases, such as `<1.11.0`. */
export function imageIsIn(image: string, range: string): boolean {
  const version = imageVersion(image);
  return version !== undefined && semver.satisfies(version, range);
}
