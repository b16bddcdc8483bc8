# `pulumi package add` takes a folder only if it has this file.
runtime:
  name: nodejs
  options:
    typescript: false
    packagemanager: npm
