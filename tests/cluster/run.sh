#!/usr/bin/env bash
# Runs this folder's tests beside a real one-node Slurm, in network and process namespaces of its
# own, so that it meets no other Slurm and leaves nothing running. It needs root.
set -euo pipefail

if [[ ${1-} != inside ]]; then
    as_root=()
    ((EUID == 0)) || as_root=(sudo)
    exec "${as_root[@]}" unshare --net --pid --fork --mount-proc "$0" inside
fi

# Slurm's look-up of names fails unless there is an address besides 127.0.0.1.
ip link set lo up
ip address add 127.0.0.2/8 dev lo

home=$(mktemp -d)
trap 'rm -rf "$home"' EXIT
mkdir "$home/state" "$home/spool"
echo CgroupPlugin=cgroup/v1 >"$home/cgroup.conf"
export SLURM_CONF=$home/slurm.conf
cat >"$SLURM_CONF" <<END
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_min_interval=0,sched_interval=1,batch_sched_delay=0
SlurmdParameters=config_overrides
SlurmUser=root
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
JobCompType=jobcomp/filetxt
JobCompLoc=$home/jobs
NodeName=node NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=node Default=YES State=UP
END
slurmctld -D >"$home/slurmctld.log" 2>&1 &
slurmd -D -N node >"$home/slurmd.log" 2>&1 &
if ! timeout 60 bash -c 'until srun --quiet --immediate=5 true 2>/dev/null; do sleep 1; done'; then
    tail "$home"/*.log >&2
    exit 1
fi

unset MAKEFLAGS MAKELEVEL MFLAGS
SLURM_JOB_LOG=$home/jobs bats tests/cluster
