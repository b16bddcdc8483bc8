# Managed files, in groups that take effect together. `prepare` stages a tree for each group under $STAGE;
# applying one copies it to /. A group stays pending, with the previous files kept, until it is committed or rolled back.

staged_paths() { [[ ! -d $STAGE/$1 ]] || find "$STAGE/$1" ! -type d -printf '/%P\n' | sort; }
applied_paths() { cat "$STATE/applied/$1" 2>/dev/null || true; }
group_paths() { { staged_paths "$1" && applied_paths "$1"; } | sort -u; }
exists() { [[ -e $1 || -L $1 ]]; }

# stage GROUP PATH MODE takes the text on stdin.
stage() {
  mkdir -p "$STAGE/$1${2%/*}"
  cat >"$STAGE/$1$2"
  chmod "$3" "$STAGE/$1$2"
}

# stage_link GROUP PATH TARGET
stage_link() {
  mkdir -p "$STAGE/$1${2%/*}"
  ln -sfn "$3" "$STAGE/$1$2"
}

# Pods run the CNI plugins through a mount of their folder, where a link would lead nowhere. They are copied.
is_in_place() {
  local staged=$STAGE/$1$2
  if [[ -L $staged && $1 != cni ]]; then
    [[ $(readlink "$2") == "$(readlink "$staged")" ]]
  else
    same_text "$staged" "$2" && [[ $(stat -Lc %a "$staged") == "$(stat -Lc %a "$2")" ]]
  fi
}

changed_paths() {
  local path
  while IFS= read -r path; do
    is_in_place "$1" "$path" || echo "$path"
  done < <(group_paths "$1")
}

is_pending() { [[ -e $STATE/pending/$1 ]]; }
set_pending() { write_file "$STATE/pending/$1" 600 </dev/null; }
clear_pending() { rm -f "$STATE/pending/$1"; }
differs() { is_pending "$1" || [[ -n $(changed_paths "$1") ]]; }

# From `prepare` until the node runs what was staged. Files that differ meanwhile are a run's unfinished work, and not drift.
note_stage_unapplied() { : >"$STAGE/unapplied"; }
note_stage_applied() { rm -f "$STAGE/unapplied"; }
stage_is_unapplied() { [[ -e $STAGE/unapplied ]]; }

# put SOURCE PATH [CP_FLAG]. The unfinished copy's name starts with a dot, so that the kubelet takes it for no static pod.
put() {
  local part=${2%/*}/.pulumi-kubeadm.new
  mkdir -p "${2%/*}"
  cp "${3:--P}" --preserve=mode,ownership --remove-destination "$1" "$part" || return
  [[ -L $part ]] || sync -d "$part"
  mv -fT "$part" "$2"
}

# A file that was there before us comes back when we stop managing its path.
give_back() {
  if exists "$STATE/originals$1"; then put "$STATE/originals$1" "$1"; else rm -f "$1"; fi
  [[ $1 != /etc/containerd/certs.d/*/* ]] || rmdir "${1%/*}" 2>/dev/null || true
}

remember_group() {
  local previous=$STATE/previous/$1 path
  if ! is_pending "$1"; then
    rm -rf "$previous"
    applied_paths "$1" | write_file "$previous/list" 600
    while IFS= read -r path; do
      if exists "$path"; then put "$path" "$previous/root$path"; fi
    done <"$previous/list"
    set_pending "$1"
  fi
  while IFS= read -r path; do
    [[ ! -d $path || -L $path ]] || die "$path is a folder, so a file cannot be put there. Move it away or choose another path."
    if exists "$path"; then put "$path" "$STATE/originals$path"; else rm -f "$STATE/originals$path"; fi
  done < <(staged_paths "$1" | grep -vxFf <(applied_paths "$1"))
  group_paths "$1" | write_file "$STATE/applied/$1" 600
}

apply_group() {
  local path follow=-P
  [[ $1 != cni ]] || follow=-L
  remember_group "$1"
  while IFS= read -r path; do
    if exists "$STAGE/$1$path"; then put "$STAGE/$1$path" "$path" "$follow"; else give_back "$path"; fi
  done < <(changed_paths "$1")
}

commit_group() {
  staged_paths "$1" | write_file "$STATE/applied/$1" 600
  clear_pending "$1"
  rm -rf "$STATE/previous/$1"
}

roll_back_group() {
  local previous=$STATE/previous/$1 path
  is_pending "$1" || return 0
  while IFS= read -r path; do
    if exists "$previous/root$path"; then put "$previous/root$path" "$path"; else give_back "$path"; fi
  done < <(applied_paths "$1")
  write_file "$STATE/applied/$1" 600 <"$previous/list"
  clear_pending "$1"
  rm -rf "$previous"
}

# update_group GROUP [COMMAND...] runs the command if anything changed.
update_group() {
  local group=$1
  shift
  differs "$group" || return 0
  apply_group "$group"
  "$@"
  commit_group "$group"
}
