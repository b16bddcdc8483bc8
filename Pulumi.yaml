# A cluster from stack config alone. Run `npm install` first; the README lists the keys.
name: kubeadm
description: A kubeadm cluster on the machines that the stack's config lists
runtime:
  name: nodejs
  options:
    typescript: false
main: dist/project.js
