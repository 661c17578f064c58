//! Decides what a confined submission may read, beside its own files.

use super::command::Commands;
use super::toolchain::{Installed, on_path};
use crate::runtime::program::SCRATCH_PREFIX;
use itertools::Itertools;
use std::env;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

/// Programs and libraries. Of `/etc` and `/proc`, which hold secrets too, only what runtimes need.
const SYSTEM: &str = "/usr /bin /sbin /lib* /nix/store /gnu/store \
    /etc/ld.so.* /etc/ld-musl* /etc/alternatives /etc/localtime /etc/timezone /etc/locale* \
    /etc/passwd /etc/group /etc/nsswitch.conf /etc/os-release /etc/mime.types \
    /etc/java* /etc/python* /etc/perl /etc/php* /etc/R /etc/clang /etc/mono \
    /etc/ssl/openssl.cnf /etc/pki/tls/openssl.* /etc/crypto-policies \
    /proc/cpuinfo /proc/meminfo /proc/stat /proc/sys/vm /sys/devices/system/cpu /sys/kernel/mm \
    /dev/zero /dev/random /dev/urandom";

pub(super) struct Access {
    /// Real paths, of which nothing may be read.
    hidden: Vec<PathBuf>,
    pub(super) readable: Vec<PathBuf>,
}

impl Access {
    /// The system and the `installed` toolchains, without anything that is `hidden`.
    pub(super) fn new(hidden: &[PathBuf], installed: &Installed) -> Access {
        let mut hidden = hidden.iter().filter_map(|path| real(path)).collect_vec();
        // It stands for the private folders, which are made later and so are no part of any list.
        hidden.extend(real(&env::temp_dir().join(SCRATCH_PREFIX)));
        let mut access = Access { hidden, readable: vec![] };
        // A container may have these in `/usr/src`.
        let personal = [env::current_dir().ok(), env::home_dir()]
            .into_iter()
            .flatten()
            .filter_map(|it| real(&it));
        let avoided = personal.chain(access.hidden.clone()).collect_vec();
        for path in SYSTEM.split(' ').flat_map(glob::glob).flatten().flatten() {
            access.open_around(&path, &avoided);
        }
        installed.readable.iter().for_each(|path| access.open(path));
        access
    }

    pub(super) fn open(&mut self, path: &Path) {
        self.open_around(path, &self.hidden.clone());
    }

    /// Landlock can only grant, so a folder with something `avoided` in it is opened entry by entry.
    fn open_around(&mut self, path: &Path, avoided: &[PathBuf]) {
        let Ok(path) = path.canonicalize() else { return };
        if self.hidden.iter().chain(&self.readable).any(|it| path.starts_with(it)) {
            return;
        }
        if !avoided.iter().any(|it| it.starts_with(&path) && *it != path) {
            return self.readable.push(path);
        }
        for entry in fs::read_dir(path).into_iter().flatten().flatten().map(|entry| entry.path()) {
            if !entry.is_symlink() && !avoided.contains(&entry) {
                self.open_around(&entry, avoided);
            }
        }
    }

    /// Opens what the caller's `commands` name, and the compiled programs on the `path`, which a
    /// harness may call. A script there may hold a password, so it stays shut unless it is named.
    pub(super) fn open_for(&mut self, commands: &Commands, path: &[PathBuf]) {
        let programs = commands.all().filter_map(|command| on_path(&command.words[0]));
        programs.chain(commands.named_paths()).for_each(|named| self.open(&named));
        for folder in path.iter().filter_map(|folder| folder.canonicalize().ok()).unique() {
            if !self.readable.iter().any(|it| folder.starts_with(it)) {
                let entries =
                    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
                entries
                    .filter(|it| it.extension().is_none() && is_compiled(it))
                    .for_each(|it| self.open(&it));
            }
        }
    }
}

fn is_compiled(file: &Path) -> bool {
    let mut start = [0; 4];
    file.is_file()
        && File::open(file).and_then(|mut it| it.read_exact(&mut start)).is_ok()
        && start == *b"\x7fELF"
}

/// A path with no links in it. Its last part need not exist.
pub(super) fn real(path: &Path) -> Option<PathBuf> {
    let absolute = std::path::absolute(path).ok()?;
    path.canonicalize()
        .ok()
        .or_else(|| Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?)))
}
