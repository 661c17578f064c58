//! A program with all the processes that it has started.
//!
//! They share a process group, unless one starts its own, as `setsid` and `timeout` do. On Linux
//! those are found too: by their parents, or by a variable that they inherit from the program.

use std::io;
use std::process::{Child, Command};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// A process may start another while it is being killed, so the search is repeated.
const MAX_ROUNDS: usize = 100;

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Family {
    leader: u32,
    /// The variable's name, which no other run has. A confined run needs none: it cannot leave its group.
    mark: Option<String>,
    /// When the leader started, in the kernel's ticks.
    started: u64,
}

#[derive(Clone, Copy)]
pub(super) enum Signal {
    Stop,
    Continue,
    Kill,
}

impl Family {
    pub(super) fn spawn(command: &mut Command, is_confined: bool) -> io::Result<(Child, Family)> {
        static RUNS: AtomicU64 = AtomicU64::new(0);
        let mark = format!("NQUEENS_RUN_{}_{}", std::process::id(), RUNS.fetch_add(1, Relaxed));
        let mark = (!is_confined).then_some(mark);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(command, 0);
        let child = command.envs(mark.iter().map(|mark| (mark, "1"))).spawn()?;
        let leader = child.id();
        let started = Status::of(leader).map_or(u64::MAX, |status| status.started);
        Ok((child, Family { leader, mark, started }))
    }

    pub(super) fn signal(&self, signal: Signal) {
        let rounds = if matches!(signal, Signal::Kill) { MAX_ROUNDS } else { 1 };
        for _ in 0..rounds {
            // They are sought first, since the leader's death makes orphans of its children.
            let outsiders = self.outside_the_group();
            send(signal, self.leader, true);
            outsiders.iter().for_each(|&process| send(signal, process, false));
            if outsiders.is_empty() {
                break;
            }
        }
    }

    fn outside_the_group(&self) -> Vec<u32> {
        let Some(mark) = &self.mark else { return vec![] };
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let processes =
            entries.filter_map(|entry| Status::of(entry.file_name().to_str()?.parse().ok()?));
        let younger = processes.filter(|it| it.started >= self.started && !it.has_ended);
        let (mut members, mut others): (Vec<_>, Vec<_>) =
            younger.partition(|it| it.group == self.leader || has_mark(it.id, mark));
        let mut next = 0;
        while let Some(parent) = members.get(next).map(|member| member.id) {
            members.extend(others.extract_if(.., |other| other.parent == parent));
            next += 1;
        }
        members.iter().filter(|it| it.group != self.leader).map(|it| it.id).collect()
    }
}

fn has_mark(process: u32, mark: &str) -> bool {
    let environment = std::fs::read(format!("/proc/{process}/environ")).unwrap_or_default();
    environment.split(|&byte| byte == 0).any(|it| it.strip_suffix(b"=1") == Some(mark.as_bytes()))
}

/// What Linux says of a process.
struct Status {
    id: u32,
    has_ended: bool,
    parent: u32,
    group: u32,
    started: u64,
}

impl Status {
    fn of(id: u32) -> Option<Status> {
        let line = std::fs::read(format!("/proc/{id}/stat")).ok()?;
        let line = String::from_utf8_lossy(&line);
        // They follow its name, which may have any character. proc_pid_stat(5) lists them.
        let fields: Vec<&str> = line.rsplit_once(") ")?.1.split(' ').collect();
        Some(Status {
            id,
            has_ended: matches!(*fields.first()?, "Z" | "X"),
            parent: fields.get(1)?.parse().ok()?,
            group: fields.get(2)?.parse().ok()?,
            started: fields.get(19)?.parse().ok()?,
        })
    }
}

#[cfg(unix)]
fn send(signal: Signal, id: u32, to_its_group: bool) {
    use rustix::process::{self, Pid};
    let signal = match signal {
        Signal::Stop => process::Signal::STOP,
        Signal::Continue => process::Signal::CONT,
        Signal::Kill => process::Signal::KILL,
    };
    let send = if to_its_group { process::kill_process_group } else { process::kill_process };
    if let Some(id) = Pid::from_raw(id as i32) {
        let _fails_only_if_it_has_ended = send(id, signal);
    }
}

#[cfg(not(unix))]
fn send(_signal: Signal, _id: u32, _to_its_group: bool) {}
