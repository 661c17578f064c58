//! The system calls that a confined program may not make, as seccomp filters.

use libc::*;
use seccompiler::SeccompCmpOp::{self, MaskedEq, Ne};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter, SeccompRule,
    sock_filter,
};
use std::sync::LazyLock;

/// The mode of a file that only its owner may read, write and execute.
pub(super) const OWN_PROGRAM: u32 = 0o700;
/// From this call on, and in the x32 numbering, all seem not to exist. So a new kernel opens no hole.
const FIRST_UNKNOWN: u32 = 447;
const SOCKET_KIND: u64 = 0xf;

/// A call, and the cases in which it is caught. With none it always is.
type Caught = (c_long, Vec<SeccompRule>);

/// Landlock does not guard a file's mode, owner, times or attributes, and seccomp cannot see a path.
/// So a change to those is skipped, with success, since `cp` and `unzip` would give up on an error.
/// The exception is for a program that `makes_programs`, which may set the mode [`OWN_PROGRAM`].
pub(super) fn filters(makes_programs: bool) -> &'static [BpfProgram; 2] {
    static FILTERS: LazyLock<[[BpfProgram; 2]; 2]> = LazyLock::new(|| {
        [false, true].map(|makes_programs| {
            [
                [unknown_calls(), filter(refused(), EPERM)].concat(),
                filter(skipped(makes_programs), 0),
            ]
        })
    });
    &FILTERS[usize::from(makes_programs)]
}

fn refused() -> Vec<Caught> {
    let sockets = [SYS_socket, SYS_connect, SYS_bind, SYS_io_uring_setup];
    let leaving = [SYS_setsid, SYS_setpgid, SYS_sched_setaffinity, SYS_unshare, SYS_setns];
    // These outlast a run, or hold memory that belongs to no process.
    let shared = [
        SYS_shmget,
        SYS_shmat,
        SYS_shmctl,
        SYS_semget,
        SYS_semop,
        SYS_semtimedop,
        SYS_semctl,
        SYS_msgget,
        SYS_msgsnd,
        SYS_msgrcv,
        SYS_msgctl,
        SYS_mq_open,
        SYS_mq_unlink,
        SYS_memfd_create,
    ];
    let prying = [
        SYS_keyctl,
        SYS_add_key,
        SYS_request_key,
        SYS_inotify_add_watch,
        SYS_fanotify_init,
        SYS_syslog,
        SYS_bpf,
        SYS_perf_event_open,
    ];
    let always = [&sockets[..], &leaving, &shared, &prying, &[SYS_ioprio_set]].concat();
    // The process 0 is the caller.
    let on_others = [SYS_prlimit64, SYS_sched_setscheduler, SYS_sched_setparam, SYS_sched_setattr];
    let is_of_kind = |kind| when(1, MaskedEq(SOCKET_KIND), kind as u64);
    let mut caught: Vec<Caught> = always.into_iter().map(|call| (call, vec![])).collect();
    caught.extend(on_others.map(|call| (call, vec![when(0, Ne, 0)])));
    caught.extend([
        (SYS_setpriority, vec![when(0, Ne, 0), when(1, Ne, 0)]),
        // Runtimes use a connected pair as a pipe. One for datagrams could send to any address.
        (
            SYS_socketpair,
            vec![when(0, Ne, AF_UNIX as u64), is_of_kind(SOCK_DGRAM), is_of_kind(SOCK_RAW)],
        ),
        // Its other modes take room on the disk that no file's length shows.
        (SYS_fallocate, vec![when(1, Ne, 0)]),
    ]);
    caught
}

fn skipped(makes_programs: bool) -> Vec<Caught> {
    let always = [
        SYS_fchown,
        SYS_fchownat,
        SYS_utimensat,
        SYS_setxattr,
        SYS_lsetxattr,
        SYS_fsetxattr,
        SYS_removexattr,
        SYS_lremovexattr,
        SYS_fremovexattr,
    ];
    let other_modes =
        |argument| Vec::from_iter(makes_programs.then(|| when(argument, Ne, OWN_PROGRAM.into())));
    let mut caught = vec![(SYS_fchmod, other_modes(1)), (SYS_fchmodat, other_modes(2))];
    caught.extend(always.map(|call| (call, vec![])));
    #[cfg(target_arch = "x86_64")]
    {
        let older = [SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
        caught.extend(older.map(|call| (call, vec![])));
        caught.push((SYS_chmod, other_modes(1)));
    }
    caught
}

fn when(argument: u8, comparison: SeccompCmpOp, value: u64) -> SeccompRule {
    SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, value)
        .and_then(|condition| SeccompRule::new(vec![condition]))
        .expect("the rule is valid")
}

/// The `caught` calls are not made, and give `error`.
fn filter(caught: Vec<Caught>, error: c_int) -> BpfProgram {
    let (allow, refuse) = (SeccompAction::Allow, SeccompAction::Errno(error as u32));
    std::env::consts::ARCH
        .try_into()
        .and_then(|machine| {
            SeccompFilter::new(caught.into_iter().collect(), allow, refuse, machine)
        })
        .and_then(BpfProgram::try_from)
        .expect("the filter is valid")
}

/// The opening of a filter. seccompiler cannot compare a call's number with a bound.
fn unknown_calls() -> BpfProgram {
    let step = |code: u32, k, skipped_if_false| sock_filter {
        code: code as u16,
        jt: 0,
        jf: skipped_if_false,
        k,
    };
    vec![
        step(BPF_LD | BPF_W | BPF_ABS, std::mem::offset_of!(seccomp_data, nr) as u32, 0),
        step(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN, 1),
        step(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | ENOSYS as u32, 0),
    ]
}
