# shellcheck shell=bash disable=SC2034,SC2317,SC2329
# etcd. A member is a file named by its address, which is its ID too, with "up" or "down" in it.

mkdir -p "$API/etcd"
ETCD_CLUSTER=77 ETCD_REVISION=500 ETCD_SIZE=1000 ETCD_IN_USE=1000 ETCD_QUOTA=0 ETCD_ALARM="" ETCD_REMOVES=yes

# etcd_member NAME [down]
etcd_member() { echo "${2:-up}" >"$API/etcd/$(address_of "$1")"; }
no_etcd_member() { rm "$API/etcd/$(address_of "$1")"; }

fake_member_is_up() { [[ -f $API/etcd/$1 && $(<"$API/etcd/$1") == up ]]; }

fake_etcd_has_quorum() {
  local member lead=0
  for member in "$API"/etcd/*; do
    if fake_member_is_up "${member##*/}"; then lead=$((lead + 1)); else lead=$((lead - 1)); fi
  done
  ((lead > 0))
}

etcd_at() {
  local address=${1#https://} member
  address=${address%%:*}
  case ${*:2} in
    "member list")
      fake_etcd_has_quorum || return
      for member in "$API"/etcd/*; do echo "${member##*/}, started, name, https://${member##*/}:2380, clients, false"; done
      ;;
    "member remove "*) did etcd remove "$4" && [[ $ETCD_REMOVES == yes ]] && rm "$API/etcd/$4" ;;
    "get health") fake_member_is_up "$address" && fake_etcd_has_quorum ;;
    "endpoint status "*)
      fake_member_is_up "$address" || return
      printf '"%s" : %s\n' ClusterID "$ETCD_CLUSTER" Revision "$ETCD_REVISION" DBSize "$ETCD_SIZE" DBSizeInUse "$ETCD_IN_USE"
      [[ -z $ETCD_QUOTA ]] || echo "\"DBSizeQuota\" : $ETCD_QUOTA"
      ;;
    "alarm list") for member in $ETCD_ALARM; do echo "memberID:1 alarm:$member"; done ;;
    "alarm disarm") did etcd disarm ;;
    defrag) did etcd defrag && ETCD_SIZE=$ETCD_IN_USE ;;
    compaction*) did etcd compact "$4" ;;
    move-leader*) ;;
    *) unexpected etcdctl "${@:2}" ;;
  esac
}
