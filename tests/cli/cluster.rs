//! Runs the recipes of `docs/clusters.md` as they are written.

use crate::journal::{Running, wait_until};
use crate::shell;
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::{fs, net::TcpListener, path::Path};

/// The shell blocks under one heading.
fn recipes(heading: &str) -> Vec<&'static str> {
    let section = include_str!("../../docs/clusters.md")
        .split("\n## ")
        .find(|section| section.starts_with(heading))
        .unwrap();
    section.split("```sh\n").skip(1).map(|block| block.split_once("```").unwrap().0).collect()
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_gnu_parallel_recipe_counts() {
    let folder = tempfile::tempdir().unwrap();
    let ran = shell(
        folder.path(),
        &format!("set -e; export PARALLEL_HOME=$PWD\n{}", recipes("GNU parallel")[0]),
    );
    assert_eq!((ran.status, ran.out.lines().last()), (0, Some("14772512")), "{ran:?}");
}

/// A one-node cluster on loopback. Everything that it keeps is in one folder.
struct Cluster<'a> {
    folder: &'a Path,
    _daemons: [Running; 3],
}

impl Cluster<'_> {
    fn start(folder: &Path) -> Cluster<'_> {
        let here = folder.display();
        let set_up = shell(
            folder,
            "mkdir state spool && (umask 077; head -c 128 /dev/urandom > munge.key) && id -un && uname -n",
        );
        let (user, host) = set_up.out.trim().split_once('\n').unwrap();
        let host = host.split('.').next().unwrap();
        let [controller_port, node_port] = [(); 2]
            .map(|()| TcpListener::bind("127.0.0.1:0").unwrap())
            .map(|listener| listener.local_addr().unwrap().port());
        let configuration = format!(
            "\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
SlurmUser={user}
SlurmdUser={user}
AuthType=auth/munge
AuthInfo=socket={here}/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
StateSaveLocation={here}/state
SlurmdSpoolDir={here}/spool
SlurmctldPidFile={here}/slurmctld.pid
SlurmdPidFile={here}/slurmd.pid
NodeName=node NodeHostname={host} NodeAddr=127.0.0.1 CPUs=4
PartitionName=all Nodes=node Default=YES State=UP
"
        );
        fs::write(folder.join("slurm.conf"), configuration).unwrap();
        // munged wants everyone to be able to reach its socket.
        fs::set_permissions(folder, fs::Permissions::from_mode(0o755)).unwrap();
        let daemon = |program: &str, arguments: &[&str]| {
            let mut command = Command::new(Path::new("/usr/sbin").join(program));
            command
                .args(arguments)
                .current_dir(folder)
                .env("SLURM_CONF", folder.join("slurm.conf"));
            let log = fs::File::create(folder.join(format!("{program}.log"))).unwrap();
            Running(command.stdout(Stdio::null()).stderr(log).spawn().expect(program))
        };
        let files =
            [("socket", "socket"), ("key-file", "key"), ("pid-file", "pid"), ("seed-file", "seed")]
                .map(|(option, name)| format!("--{option}={here}/munge.{name}"));
        let munged = daemon(
            "munged",
            &[&["--foreground"], &files.each_ref().map(String::as_str)[..]].concat(),
        );
        wait_until("munged listens", || folder.join("munge.socket").exists());
        let daemons =
            [daemon("slurmctld", &["-D"]), daemon("slurmd", &["-D", "-N", "node"]), munged];
        let cluster = Cluster { folder, _daemons: daemons };
        wait_until("the node is idle", || {
            cluster.run("sinfo --noheader --format=%T").out == "idle\n"
        });
        cluster
    }

    fn run(&self, script: &str) -> crate::Ran {
        run_against(self.folder, script)
    }
}

fn run_against(folder: &Path, script: &str) -> crate::Ran {
    shell(folder, &format!("export SLURM_CONF=$PWD/slurm.conf\n{script}"))
}

impl Drop for Cluster<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("{}", self.run("scancel --name=nqueens; tail -n 20 *.log").out);
        }
    }
}

/// How the script that submits an array ended, and then the one that submits what is missing.
fn run_and_kill_task_2(folder: &Path, submit: &str, resubmit: &str) -> (crate::Ran, crate::Ran) {
    let cluster = Cluster::start(folder);
    let first = std::thread::scope(|scope| {
        let submitted = scope.spawn(|| run_against(folder, submit));
        wait_until("task 2 runs", || folder.join("shard-2.journal").exists());
        // A new cluster's first job is number 1.
        let killed = cluster.run("scancel --full --signal=KILL 1_2");
        assert_eq!(killed.status, 0, "{killed:?}");
        submitted.join().unwrap()
    });
    let second = cluster.run(resubmit);
    wait_until("the queue is empty", || cluster.run("squeue --noheader").out.is_empty());
    (first, second)
}

#[test]
#[ignore = "needs slurmctld, slurmd, slurm-client and munge"]
fn the_slurm_recipe_counts_after_a_task_is_killed() {
    let [script, submit, resubmit] = recipes("Count on Slurm")[..] else {
        panic!("the page has other recipes")
    };
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("count.sbatch"), script).unwrap();
    let (first, second) = run_and_kill_task_2(folder, submit, resubmit);
    assert!(first.status == 3 && first.err.ends_with("--array=2\n"), "{first:?}");
    assert_eq!((second.status, second.out.lines().last()), (0, Some("666090624")), "{second:?}");
}

#[test]
#[ignore = "needs slurmctld, slurmd, slurm-client and munge"]
fn the_slurm_recipe_decides_a_tight_board_after_a_task_is_killed() {
    let [script, submit, resubmit] = recipes("Decide one board on Slurm")[..] else {
        panic!("the page has other recipes")
    };
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("decide.sbatch"), script).unwrap();
    let (first, second) = run_and_kill_task_2(folder, submit, resubmit);
    assert!(first.status == 3 && first.err.ends_with("--array=2\n"), "{first:?}");
    assert!(second.status == 0 && second.err.ends_with("no solutions\n"), "{second:?}");
}
