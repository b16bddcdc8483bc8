# What `pulumi-kubeadm backup` asks of a control-plane member.

step_backup() {
  begin_on_member backup
  take_backup manual 3
  report archive "$ARCHIVE"
}
