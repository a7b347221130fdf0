#!/bin/sh
# Written by agenthooks. npx ignores PATH, and would download a tool that the main checkout already has.
run_installed() {
  while case $1 in --no | --no-install | -y | --yes | --) ;; *) false ;; esac; do shift; done
  case $1 in -* | */*) return ;; esac
  case $(command -v "$1") in */node_modules/.bin/*) exec "$@" ;; esac
}
run_installed "$@"
exec "$AGENTHOOKS_NPX" "$@"
