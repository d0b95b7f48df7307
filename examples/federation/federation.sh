# shellcheck shell=bash
# A federation of separate processes on loopback, for the drills and the soak. Its data is generated.
#
#   SEPIA  the command to use; by default this checkout's
#   PORT   the first of a few free ports (17441)
#   DIR    a new folder to work in, which is kept; by default a temporary one, kept only on failure
set -euo pipefail

sepia=${SEPIA:-$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/sepia}
port=${PORT:-17441}
dir=${DIR:-$(mktemp -d)}
privacy_peers=(pp1 pp2 pp3 pp4)
jobs=(total seen scanners)
# Nine JVMs on one machine, with little to compute.
export SEPIA_JAVA_OPTS=${SEPIA_JAVA_OPTS:--Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1}

say() { printf '%4d s  %s\n' "$SECONDS" "$*"; }

fail() {
  echo "FAILED: $* The peers' folders and logs are in $dir." >&2
  exit 1
}

clean_up() {
  local status=$? file
  for file in "$dir"/*/pid; do
    [[ ! -f $file ]] || kill -KILL "$(<"$file")" 2>/dev/null || true
  done
  wait 2>/dev/null
  ((status != 0)) || [[ -n ${DIR:-} ]] || rm -rf "$dir"
}

mkdir -p "$dir"
cd "$dir"
dir=$PWD
trap clean_up EXIT

# Runs a command for each peer at once, and fails if any does.
for_each() {
  local command=$1 name pids=() pid
  shift
  for name; do
    "$command" "$name" >>setup.log &
    pids+=($!)
  done
  for pid in "${pids[@]}"; do wait "$pid" || fail "$command did not succeed."; done
}

make_keys() {
  local options=(--organisation "Operator $1" --dir "$1" --federation "$dir/federation.toml" --monitor off)
  if [[ $1 == pp* ]]; then
    options+=(--address "127.0.0.1:$((port + ${1#pp} - 1))")
  else
    options+=(--set 'data.counts.files=data/counts.%s.csv')
    [[ ${jobs[*]} != *scanners* ]] || options+=(--set 'data.scanners.files=data/scanners.%s.csv')
  fi
  "$sepia" keygen "$1" "${options[@]}"
}

approve() { "$sepia" approve "${jobs[@]}" --config "$1"; }

# The jobs that $jobs may name.
terms_of() {
  local counts='data=counts length=8 max-value=1000' scanners='data=scanners key-kinds=ipv4 max-events=4 max-weight=1000'
  case $1 in
    total) echo "protocol=sum $counts" ;;
    seen) echo "protocol=distinct $counts" ;;
    spread) echo "protocol=entropy $counts" ;;
    scanners) echo "protocol=correlate weights=true $scanners" ;;
    heaviest) echo "protocol=top-k k=2 $scanners" ;;
    anywhere) echo "protocol=union $scanners" ;;
    everywhere) echo "protocol=intersection $scanners" ;;
  esac
}

make_federation_file() {
  local job
  "$sepia" federation init drill --threshold 1 "$@" ./*/*.card || return
  for job in "${jobs[@]}"; do
    # shellcheck disable=SC2046 # each term is a word
    "$sepia" federation add --job "$job" $(terms_of "$job") || return
  done
  "$sepia" federation check
}

# Makes keys and the federation file, for the input peers in $input_peers. Takes init's options.
set_up() {
  "$sepia" --version >setup.log # builds, if it has to
  for_each make_keys "${privacy_peers[@]}" "${input_peers[@]}"
  make_federation_file "$@" >>setup.log 2>&1 || fail "The federation file could not be made."
  for_each approve "${input_peers[@]}"
}

# Writes each input peer's files for the windows that start from $1 to $2, every $3 seconds.
generate() {
  local name seed=0
  for name in "${input_peers[@]}"; do
    mkdir -p "$name/data"
    awk -v from="$1" -v to="$2" -v step="$3" -v folder="$name/data" -v seed=$((++seed)) 'BEGIN {
      srand(seed)
      for (start = from; start <= to; start += step) {
        file = sprintf("%s/counts.%d.csv", folder, start)
        for (i = 0; i < 8; i++) print (rand() < 0.7 ? 0 : int(rand() * 1000)) > file
        close(file)
        file = sprintf("%s/scanners.%d.csv", folder, start)
        for (i = 0; i < 4; i++) printf "192.0.2.%d,%d\n", 1 + rand() * 7, 1 + rand() * 99 > file
        close(file)
      }
    }'
  done
}

start() {
  local name
  for name; do
    [[ $name == pp* ]] && role=privacy-peer || role=input-peer
    "$sepia" "$role" --config "$name" 2>>"$name/log" &
    echo $! >"$name/pid"
  done
}

pid_of() { cat "$1/pid"; }

crash() {
  local name
  for name; do
    kill -KILL "$(pid_of "$name")"
    wait "$(pid_of "$name")" 2>/dev/null || true
    rm "$name/pid"
  done
}

# Sends SIGTERM, to which each must answer with status 0.
stop() {
  local name
  for name; do kill -TERM "$(pid_of "$name")"; done
  for name; do
    wait "$(pid_of "$name")" || fail "$name did not stop cleanly."
    rm "$name/pid"
  done
}

# Runs a command until it succeeds, for at most $1 seconds. $2 says what is awaited.
await() {
  local limit=$((SECONDS + $1)) what=$2
  shift 2
  until "$@"; do
    ((SECONDS < limit)) || fail "There is no sign of $what."
    sleep 0.2
  done
}

this_window() { echo $(($(date +%s) / window * window)); }

# A result file's name, without the extension, for the window that starts at Unix time $1.
stamp() { TZ=UTC printf '%(%Y%m%dT%H%M%SZ)T' "$1"; }

# Whether every input peer has a result of every job for that window.
has_results() {
  local name job stamp
  stamp=$(stamp "$1")
  for name in "${input_peers[@]}"; do
    for job in "${jobs[@]}"; do
      grep -qs '"status": *"result"' "$name/results/$job/$stamp.json" || return 1
    done
  done
}

# The input peers that a job's result for a window covers.
inputs_of() {
  tr -d ' \n' <"${input_peers[0]}/results/$1/$(stamp "$2").json" | sed 's/.*"inputs":\[\([^]]*\)\].*/\1/; s/[",]/ /g'
}

# What a job's result must be, computed in the clear from those input peers' files.
cleartext() {
  local job=$1 start=$2 data=counts name files=()
  [[ $(terms_of "$job") != *data=scanners* ]] || data=scanners
  for name in $(inputs_of "$job" "$start"); do files+=("$name/data/$data.$start.csv"); done
  ((${#files[@]} >= 3)) || fail "$job has a result over fewer than three inputs at $(stamp "$start")."
  case $job in
    total) awk '{ sum[FNR] += $1 } END { for (i = 1; i <= 8; i++) print i - 1 "," sum[i] }' "${files[@]}" ;;
    seen) awk '$1 > 0 && !seen[FNR]++ { count++ } END { print count + 0 }' "${files[@]}" ;;
    scanners) awk -F, '{ weight[$1] += $2; if (!reported[$1, FILENAME]++) peers[$1]++ }
      END { for (key in peers) if (peers[key] >= 3) print key "," peers[key] "," weight[key] }' "${files[@]}" ;;
    spread) awk '{ bin[FNR] += $1; sum += $1 }
      END { for (i in bin) squares += bin[i] ^ 2; printf "%d,%.9f\n", sum, 1 - squares / sum ^ 2 }' "${files[@]}" ;;
    heaviest) awk -F, '{ weight[$1] += $2 } END { for (key in weight) print key "," weight[key] }' "${files[@]}" |
      sort -t, -k2,2nr -k1,1 | sed -n 1,2p ;;
    anywhere) cut -d, -f1 "${files[@]}" | sort -u ;;
    everywhere) awk -F, '!reported[$1, FILENAME]++ && ++peers[$1] == ARGC - 1 { print $1 }' "${files[@]}" ;;
  esac | sort
}

# The same figures, from a job's result file on standard input.
figures() {
  tail -n +2 | tr -d '\r"' | case $1 in
    total | heaviest) cut -d, -f3-4 ;;
    seen) cut -d, -f3 ;;
    spread) awk -F, '{ printf "%d,%.9f\n", $4, $5 }' ;;
    scanners) cut -d, -f3-5 ;;
    anywhere | everywhere) cut -d, -f4 ;;
  esac | sort
}

# Whether a result file, named without its extension, has a job's expected figures.
agrees() {
  local job=$1 file=$2 expected=$3
  [[ -f $file.csv ]] || return 1
  if [[ $job == spread ]] && ! grep -q '"total"' "$file.json"; then
    # Format 2 opens only a rounded entropy.
    sed -n 's/.*"entropy": *\([0-9.eE-]*\).*/\1/p' "$file.json" |
      awk -v exact="${expected#*,}" '{ near = ($1 - exact) ^ 2 < 0.0004 ^ 2 } END { exit !near }'
  else
    [[ $(figures "$job" <"$file.csv") == "$expected" ]]
  fi
}

# Holds every input peer's results for a window against the cleartext.
check_window() {
  local start=$1 stamp job name expected
  stamp=$(stamp "$start")
  [[ $(inputs_of total "$start") == "$(inputs_of seen "$start")" ]] ||
    fail "Two jobs over the same data have different rosters at $stamp."
  for job in "${jobs[@]}"; do
    expected=$(cleartext "$job" "$start")
    for name in "${input_peers[@]}"; do
      agrees "$job" "$name/results/$job/$stamp" "$expected" ||
        fail "$name's result of $job at $stamp differs from the cleartext."
    done
  done
}

has_no_shares_of() { ! compgen -G "*/state/shares/*-$1-*" >/dev/null; }
