//! Has Linux confine a program: Landlock guards files, signals and tracing, and seccomp refuses the
//! [`calls`] that Landlock does not see. Both hold for all that the program starts, and for good.

mod calls;

use super::Confinement;
use crate::runtime::program::Call;
use landlock::{
    ABI, Access, AccessFs, CompatLevel, Compatible, PathBeneath, Ruleset, RulesetAttr,
    RulesetCreated, RulesetCreatedAttr, RulesetError, Scope, path_beneath_rules,
};
use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Pid, Resource, Rlimit, Signal};
use rustix::thread::{self, CapabilitySet, CapabilitySets, CpuSet};
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

/// The first version that keeps signals inside a run. With less, a submission could kill us.
const LANDLOCK: ABI = ABI::V6;
const SEMAPHORES: &str = "/dev/shm";

/// Says what is lacking, if programs cannot be confined here.
pub(crate) fn check_support() -> Result<(), &'static str> {
    nothing_allowed().map(drop).map_err(|_| "that needs Linux 6.12 or later, with Landlock enabled")
}

/// The cores that this process may use.
pub(crate) fn cores() -> io::Result<Vec<usize>> {
    let allowed = thread::sched_getaffinity(None)?;
    Ok((0..CpuSet::MAX_CPU).filter(|&core| allowed.is_set(core)).collect())
}

pub(crate) fn current_core() -> usize {
    thread::sched_getcpu()
}

pub(crate) fn is_in_group(process: i32, group: u32) -> bool {
    #[allow(unsafe_code)]
    // SAFETY: The call takes no pointer. rustix's wrapper fails on the kernel's threads, of group 0.
    let found = unsafe { libc::getpgid(process) };
    u32::try_from(found) == Ok(group)
}

/// Dead processes count until their parent has asked for their status.
pub(crate) fn has_members(group: u32) -> bool {
    Pid::from_raw(group as i32).is_some_and(|group| process::test_kill_process_group(group).is_ok())
}

fn nothing_allowed() -> Result<RulesetCreated, RulesetError> {
    Ruleset::default()
        .set_compatibility(CompatLevel::HardRequirement)
        .handle_access(AccessFs::from_all(LANDLOCK))?
        .scope(Scope::from_all(LANDLOCK))?
        .create()
}

/// `input` is the file behind its standard input, which it may open again as `/dev/stdin`.
fn ruleset(confinement: &Confinement, input: &Path) -> Result<RulesetCreated, RulesetError> {
    use AccessFs::{MakeReg, ReadFile, RemoveFile, WriteFile};
    let readable = confinement.readable.iter().copied().chain([input]);
    let semaphores = confinement.has_semaphores.then_some(SEMAPHORES);
    nothing_allowed()?
        .add_rules(path_beneath_rules(readable, AccessFs::from_read(LANDLOCK)))?
        .add_rules(path_beneath_rules([confinement.private], AccessFs::from_all(LANDLOCK)))?
        .add_rules(path_beneath_rules(["/dev/null"], ReadFile | WriteFile))?
        .add_rules(path_beneath_rules(semaphores, MakeReg | ReadFile | WriteFile | RemoveFile))
}

pub(crate) fn confine(
    command: &mut Command,
    confinement: &Confinement,
    input: &Path,
    call: Call,
) -> io::Result<()> {
    let mut ruleset = Some(ruleset(confinement, input).map_err(io::Error::other)?);
    let filters = calls::filters(confinement.makes_programs);
    let mut core = CpuSet::new();
    core.set(confinement.core);
    let limits = [
        // One byte more, so that a file at the cap shows that more was to be written.
        (Resource::Fsize, call.most_bytes + 1),
        (Resource::Core, 0),
        // It ends a busy process even if we are killed, and so cannot.
        (Resource::Cpu, call.time_limit.as_secs().saturating_add(3).min(u32::MAX.into())),
    ];
    let restrict = move || {
        for (resource, most) in limits {
            let most = Some(most.min(process::getrlimit(resource).maximum.unwrap_or(most)));
            process::setrlimit(resource, Rlimit { current: most, maximum: most })?;
        }
        process::umask(Mode::from_raw_mode(0o777 & !calls::OWN_PROGRAM));
        process::set_parent_process_death_signal(Some(Signal::KILL))?;
        thread::sched_setaffinity(None, &core)?;
        // Root's powers would reach around the rest.
        let none = CapabilitySet::empty();
        let powers = CapabilitySets { effective: none, permitted: none, inheritable: none };
        thread::set_capabilities(None, powers)?;
        close_inherited_files()?;
        let is_restricted =
            ruleset.take().and_then(with_own_status).is_some_and(|it| it.restrict_self().is_ok())
                && filters.iter().all(|filter| seccompiler::apply_filter(filter).is_ok());
        if is_restricted { Ok(()) } else { Err(io::Error::last_os_error()) }
    };
    #[allow(unsafe_code)]
    // SAFETY: Between fork and exec, `restrict` makes only system calls. It neither allocates nor
    // takes a lock.
    unsafe {
        command.pre_exec(restrict);
    }
    Ok(())
}

/// Lets the calling process read its own part of `/proc`, where a program looks up its memory.
fn with_own_status(ruleset: RulesetCreated) -> Option<RulesetCreated> {
    match rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty()) {
        Ok(own) => ruleset.add_rule(PathBeneath::new(own, AccessFs::from_read(LANDLOCK))).ok(),
        Err(_) => Some(ruleset),
    }
}

/// Our caller may have left us files of theirs, as a shell does with `3> log`.
fn close_inherited_files() -> io::Result<()> {
    #[allow(unsafe_code)]
    // SAFETY: The call takes no pointer, and closes nothing before exec.
    let result =
        unsafe { libc::syscall(libc::SYS_close_range, 3, u32::MAX, libc::CLOSE_RANGE_CLOEXEC) };
    if result == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
}
