#!/usr/bin/env bash
# Runs a command with DAXLAB_TEST_POSTGRES naming a throwaway PostgreSQL server on loopback.
set -euo pipefail
programs=$(find /usr/lib/postgresql -maxdepth 2 -name bin | sort -V | tail -n 1)
folder=$(mktemp -d)
as_owner=()
if [ "$(id -u)" = 0 ]; then
  chown postgres "$folder"
  as_owner=(runuser -u postgres --)
fi
port=$(python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
run() { (cd "$folder" && "${as_owner[@]}" "$programs/$1" -D "$folder/data" "${@:2}" >/dev/null); }
run initdb --username postgres --auth trust --encoding UTF8 --locale C --no-sync
run pg_ctl --log "$folder/log" --options "-h 127.0.0.1 -p $port -k $folder -F -N 300" --wait start
trap 'run pg_ctl --mode immediate stop; rm -rf "$folder"' EXIT
DAXLAB_TEST_POSTGRES="postgresql://postgres@127.0.0.1:$port/postgres" "$@"
