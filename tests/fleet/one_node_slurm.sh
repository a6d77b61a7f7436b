# shellcheck shell=bash
# A real Slurm of one node on loopback, with all its state in one folder. Its GPUs are placeholders: two of type
# h100, one a100 and one t4, and a task's environment tells the scripted worker which it has.

slurm_daemons=()

free_port() { python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])'; }

# eventually COMMAND...: tries for up to a minute.
eventually() {
  local deadline=$((SECONDS + 60))
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep 0.1
  done
}

node_is_idle() { [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
node_is_idle_or_lost() { node_is_idle || ! kill -0 "${slurm_daemons[@]}"; }

# start_slurm FOLDER: fails if the daemons cannot run here.
start_slurm() {
  local home=$1 user
  user=$(id -un)
  export SLURM_CONF=$home/slurm.conf
  mkdir -p "$home"/{state,spool}
  cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmctldPort=$(free_port)
SlurmdPort=$(free_port)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$home/munge.socket,cred_expire=5
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
MailProg=/bin/true
MpiDefault=none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
TaskProlog=$home/prolog
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0,sched_min_interval=0
SlurmdParameters=config_overrides
KillWait=2
GresTypes=gpu
NodeName=node NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=4 Gres=gpu:h100:2,gpu:a100:1,gpu:t4:1
PartitionName=all Nodes=node Default=YES State=UP
END
  cat >"$home/gres.conf" <<END
Name=gpu Type=h100 File=/dev/null
Name=gpu Type=h100 File=/dev/zero
Name=gpu Type=a100 File=/dev/full
Name=gpu Type=t4 File=/dev/urandom
END
  cat >"$home/prolog" <<END
#!/bin/sh
type=\${SLURM_JOB_NAME#autotune-}
echo "export SCRIPTED_GPU=\$type"
echo "export SCRIPTED_CARD=\$type-\$SLURM_JOB_GPUS"
echo "export SCRIPTED_COUNT=$home/\$type.measurements"
[ ! -f "$home/\$type.script" ] || sed 's/^/export /' "$home/\$type.script"
END
  chmod +x "$home/prolog"

  mungekey --create --keyfile="$home/munge.key" || return
  munged --foreground --socket="$home/munge.socket" --key-file="$home/munge.key" --pid-file="$home/munge.pid" \
    --seed-file="$home/munge.seed" >"$home/munged.log" 2>&1 &
  slurm_daemons+=($!)
  eventually test -S "$home/munge.socket" || return
  slurmctld -D >"$home/slurmctld.log" 2>&1 &
  slurm_daemons+=($!)
  slurmd -D -N node >"$home/slurmd.log" 2>&1 &
  slurm_daemons+=($!)
  eventually node_is_idle_or_lost && node_is_idle
}

stop_slurm() {
  ((${#slurm_daemons[@]})) || return 0
  if ((${#slurm_daemons[@]} == 3)) && kill -0 "${slurm_daemons[@]}" 2>/dev/null; then
    scancel --partition=all && eventually queue_is_empty
  fi
  kill "${slurm_daemons[@]}" 2>/dev/null
  wait "${slurm_daemons[@]}"
}
