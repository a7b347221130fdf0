#!/bin/sh
# Stands in for any program that a hook calls, and records the call: its directory, its arguments, and for a file its
# path from the root and its lines. It fails if $FAIL names it. Told to write, it formats `ugly` as `neat`.
name=${0##*/}

# A package manager runs the script of that name, or else the program. `--filter` enters that package.
case $name in npm | npx | pnpm | yarn | bunx)
  while :; do
    case $1 in
      --filter) cd "$ROOT/$2" && shift ;;
      -* | run | exec | dlx) ;;
      *) break ;;
    esac
    shift
  done
  program=$1
  shift
  script=$(sed -n "/\"scripts\"/,/}/s/^ *\"$program\": \"\(.*\)\",*\$/\1/p" "$ROOT/package.json" 2>/dev/null)
  [ "$1" != -- ] || shift
  [ $name != npx ] && [ -n "$script" ] && [ "$script" != "$program" ] && exec sh -c "$script \"\$@\"" sh "$@"
  exec "$program" "$@"
  ;;
esac

call="$name in .${PWD#"$ROOT"}${WHO:+ as $WHO}:"
for argument; do
  case $argument in /*) file=$argument ;; *) file=$PWD/${argument#./} ;; esac
  [ -f "$file" ] || { call="$call <$argument>" && continue; }
  call="$call <${file#"$ROOT"/}"
  case $file in *.git/* | *.json | *.yml) ;; *) while read -r line; do call="$call $line"; done <"$file" ;; esac
  call="$call>"
done
echo "$call" >>"$HOME/log"
echo "$name says something"
case " $* " in *" --write "* | *" -w "* | *" --fix "* | *" format "*)
  for file; do [ ! -f "$file" ] || set -- "$@" "$file"; shift; done
  [ $# = 0 ] || perl -pi -e 's/ugly/neat/' "$@"
  ;;
esac
echo "$name ends" >>"$HOME/log"
[ "$FAIL" != "$name" ]
