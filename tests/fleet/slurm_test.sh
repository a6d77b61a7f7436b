#!/usr/bin/env bash
# slurm_test.sh AUTOTUNE: `fleet` on a Slurm that this script starts, with the scripted worker beside AUTOTUNE.
# Where Slurm is not installed, it runs the cases that need none and exits 77, which skips the test. A Slurm that is
# installed and cannot start is a failure.
set -euo pipefail
autotune=$1
# shellcheck source=tests/fleet/one_node_slurm.sh
source "$(dirname "$0")/one_node_slurm.sh"
PATH=$PATH:/usr/sbin
unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}" "${!SCANCEL_@}"
scratch=$(mktemp -d)
chmod 755 "$scratch"
slurm=$scratch/slurm
trap 'set +e; stop_slurm; rm -rf "$scratch"' EXIT
trap 'echo "Failed at line $LINENO: $BASH_COMMAND"; tail -n 20 said out/trials/fleet/*/*/*.log' ERR
set -o errtrace

# The name must stay text in job scripts and in Slurm's patterns.
project="$scratch/it's 100%j \$HOME"
mkdir -p "$project"
cd "$project"
export AUTOTUNE_CACHE_DIR=$scratch/cache
echo 'template <int tile> __global__ void kernel(int* out, long long time_ns, long long fault) { *out = tile; }' >kernel.cuh

# write_space FASTEST_TILE
write_space() {
  cat >space.yaml <<END
source: kernel.cuh
kernel: kernel<tile>
parameters: {tile: {from: 1, to: 12}}
launch: {block: 32, grid: 1}
arguments:
  - {name: out, type: int32, count: 1, role: output}
  - {name: time_ns, type: int64, value: "10000 + 1000 * (tile - $1) * (tile - $1)"}
  - {name: fault, type: int64, value: 0}
END
}

# exits STATUS ARGUMENT...: runs `fleet`.
exits() {
  local status=0
  "$autotune" fleet space.yaml "${@:2}" >said 2>&1 || status=$?
  ((status == $1))
}

# wins GPU TILE
wins() {
  python3 -c 'import json, sys
sys.exit(json.load(sys.stdin)["instances"][0]["best"]["tile"] != int(sys.argv[1]))' "$2" <"out/records/$1/space.json"
}

# next_job GPU SETTING...: scripts the next job of this type.
next_job() {
  rm -f "$slurm/$1.measurements"
  printf '%s\n' "${@:2}" >"$slurm/$1.script"
}
# at_measurement GPU NUMBER SIGNAL: the job sends itself the signal then.
at_measurement() { next_job "$1" "SCRIPTED_SIGNAL_AT=$2" "SCRIPTED_SIGNAL=$(kill -l "$3")"; }
# stuck_from GPU NUMBER: the job cannot finish. A stopped one could, since Slurm sends SIGCONT before SIGTERM.
stuck_from() { next_job "$1" "SCRIPTED_STUCK_FROM=$2" SCRIPTED_STUCK_TO=1000000; }
has_measured() { [[ -f $slurm/$1.measurements ]] && (($(wc -c <"$slurm/$1.measurements") >= $2)); }
job_of() { squeue --noheader --name="autotune-$1" --format=%i; }
shipped() { cat out/tuned_params.h out/records/*/space.json; }

echo "--dry-run prints the scripts and writes nothing, and bad options are refused"
write_space 3
exits 0 --gpus h100,a100 --shards 2 --sbatch=--time=30 --dry-run
grep -q -- '--gres=gpu:a100:1' said
grep -q -- '--array=1-2' said
[[ $(grep -c -- '--time=30' said) == 4 ]]
sh -n said
exits 2 --gpus 'h100;true'
exits 2 --gpus h100,h100
exits 2 --gpus h100 --sbatch=--wait
exits 2 --gpus h100 --strategy best
exits 2
[[ ! -e out ]]

for program in munged slurmctld slurmd sbatch; do
  command -v $program >/dev/null || { echo "Skipped: found no $program"; exit 77; }
done
if ! start_slurm "$slurm"; then
  tail "$slurm"/*.log || true
  echo "Failed: Slurm is installed, but cannot start"
  exit 1
fi

echo "Every type lands, and a quiet night resumes and changes nothing"
exits 0 --gpus h100,a100,t4
for gpu in h100 a100 t4; do wins $gpu 3; done
grep -q '"space_file": "../space.yaml"' out/records/t4/space.json
before=$(shipped)
exits 0 --gpus a100 --quiet
grep -q '12 of them in earlier runs' said
[[ $(grep -c tuned_params.h said) == 1 ]]
[[ $(shipped) == "$before" ]]

echo "An array shares a search, and its finals choose"
write_space 9
exits 0 --gpus h100 --shards 2
wins h100 9
grep -q 'Tried 12 of 12' said

echo "Refused, killed and cancelled jobs are named and keep their records; a requeued one lands"
write_space 6
before=$(cat out/records/{h100,t4}/space.json)
at_measurement h100 4 KILL
at_measurement a100 4 STOP
stuck_from t4 4
exits 3 --gpus v100,h100,a100,t4 &
night=$!
eventually has_measured a100 4
requeued=$(job_of a100)
scontrol requeue "$requeued"
eventually has_measured t4 4
scancel "$(job_of t4)"
wait $night
for gpu in v100 h100 t4; do grep -q "$gpu failed" said; done
[[ $(<said) != *'a100 failed'* ]]
wins a100 6
[[ $(cat out/records/{h100,t4}/space.json) == "$before" ]]

echo "A killed shard leaves the record alone"
at_measurement h100 2 KILL
exits 3 --gpus h100 --shards 2
grep -q 'h100 failed: shard' said
wins h100 9

echo "A signal cancels the jobs"
stuck_from t4 2
"$autotune" fleet space.yaml --gpus t4 >said 2>&1 &
night=$!
eventually has_measured t4 2
kill -TERM $night
status=0
wait $night || status=$?
((status == 143))
queue_is_empty
