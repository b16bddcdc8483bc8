/** A settled control plane of three, as its `admit` sees it, with a program that changes nothing. */
export const CONTROL_PLANE = `joined cp1; COMPONENT=cp; members cp1 cp2 cp3; printing getent 192.0.2.100
  VERSION=1.36.8 HAS_OWN_IPV6_MASK=no POD_NETWORK_NAME=flannel ENCRYPT_SECRETS=no ADOPTED_ADD_ONS=""
  declare -A FIXED=([dnsDomain]=cluster.local)
  printf '%s\\n' "kubernetesVersion: v1.36.8" "  dnsDomain: cluster.local" "  podSubnet: $POD_SUBNET" "  serviceSubnet: $SERVICE_SUBNET" "controlPlaneEndpoint: api" >"$WORK/live"`;
