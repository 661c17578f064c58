//! The folder in which a certificate is made, and from which it takes an older one's place.
//!
//! One run at a time holds its lock. The new files wait there until all are whole, so a run that
//! fails leaves the old certificate as it was. A ledger has each finished file's length and
//! checksum, by which a later run knows what it may keep. Nothing is deleted that we did not write.

use super::claim::{Claim, Part, Record};
use super::folder::{BOARDS, DRAT_FORMULA, DRAT_PROOF, Folder, RECORD, UNFINISHED};
use crate::formats::header;
use crate::runtime::{IoContext, staging::PARTIAL_PREFIX};
use crate::{Error, Remedy, Result, StagedFile, Stop};
use std::fs::{self, File, TryLockError};
use std::io::{self, BufRead, BufReader, Read, Write};

const LOCK: &str = "lock";
const LEDGER: &str = "finished.txt";
/// The ledger's first line. Each other is a file's name, its length and its CRC-32.
const LEDGER_HEADER: &str = "nqueens finished 1";
/// The best board so far, in a search for the least.
pub(super) const BEST: &str = "best-so-far.txt";

/// Whether a certificate of some kind may have a file of this name.
pub fn is_certificate_file(name: &str) -> bool {
    [BOARDS, RECORD, DRAT_FORMULA, DRAT_PROOF].contains(&name) || Part::is_file_name(name)
}

fn is_ours(name: &str) -> bool {
    is_certificate_file(name) || [BEST, LEDGER].contains(&name) || name.starts_with(PARTIAL_PREFIX)
}

pub(super) struct Workshop<'a> {
    home: &'a Folder,
    pub(super) folder: Folder,
    has_made_home: bool,
    lock: Option<File>,
}

impl<'a> Workshop<'a> {
    /// Locks `home` for a VeriPB certificate of `record`, or with none for one in DRAT. Unless
    /// `overwrite`, it refuses to replace anything but work on the same least board.
    pub(super) fn open(
        home: &'a Folder,
        record: Option<&Record>,
        overwrite: bool,
    ) -> Result<Workshop<'a>> {
        let folder = home.inner(UNFINISHED);
        let mut workshop = Workshop { home, folder, has_made_home: !home.exists(), lock: None };
        workshop.lock = Some(workshop.lock()?);
        // A killed run leaves its drafts behind, which may be huge.
        workshop.remove_all(|name| name.starts_with(PARTIAL_PREFIX))?;

        let is_needed = |name: &String| match record {
            Some(record) => record.may_have_file(name),
            None => [BOARDS, DRAT_FORMULA, DRAT_PROOF].contains(&name.as_str()),
        };
        let needed = home.names().into_iter().filter(is_needed);
        let replaced: Vec<String> = certificate_in(home).into_iter().chain(needed).collect();
        let goes_on = |folder| record.is_some_and(|record| record.is_resumable_in(folder));
        let begun = Vec::from_iter(workshop.has_search().then(|| RECORD.into()));
        for (folder, names) in [(home, &replaced), (&workshop.folder, &begun)] {
            if !overwrite
                && !goes_on(folder)
                && let Some(name) = names.iter().find(|it| folder.has(it))
            {
                return Err(Error::Input(
                    Remedy::Overwrite.after(format_args!("{} exists", folder.describe(name))),
                ));
            }
        }
        for name in &replaced {
            let is_replaceable = |it: fs::Metadata| it.is_file() && !it.permissions().readonly();
            if !home.path(name).metadata().map_or(true, is_replaceable) {
                return Err(home.refusal(format_args!(
                    "{} is read-only, or no regular file",
                    home.describe(name)
                )));
            }
        }
        Ok(workshop)
    }

    fn lock(&self) -> Result<File> {
        let Workshop { home, folder, .. } = self;
        let is_link = |path: std::path::PathBuf| path.is_symlink();
        let is_foreign = is_link(home.path(UNFINISHED))
            || is_link(folder.path(LOCK))
            || folder
                .path(LOCK)
                .metadata()
                .map_or(folder.names().iter().any(|name| is_ours(name)), |it| it.len() > 0);
        if is_foreign {
            return Err(home.refusal(format_args!(
                "{} is a link, or has files that are not from `certify`",
                home.describe(UNFINISHED)
            )));
        }
        folder.create()?;
        let open = File::options().append(true).create(true).open(folder.path(LOCK));
        let file = open.context(&home.cannot_write)?;
        match file.try_lock() {
            // A run that has just ended may have removed the file that was opened.
            Ok(()) if is_named(&file) => Ok(file),
            Ok(()) | Err(TryLockError::WouldBlock) => Err(home.refusal("another process is at it")),
            Err(TryLockError::Error(error)) => Err(error).context(&home.cannot_write),
        }
    }

    /// Whether a search for a least board has been begun here.
    fn has_search(&self) -> bool {
        Record::read(&self.folder).is_ok_and(|record| record.claim == Claim::Least)
    }

    /// A hidden file, which is removed unless it is [kept](Workshop::keep).
    pub(super) fn draft(&self) -> Result<StagedFile> {
        self.folder.stage(PARTIAL_PREFIX)
    }

    /// Gives a finished file its name, and enters it in the ledger.
    pub(super) fn keep(&self, name: &str, file: StagedFile) -> Result<()> {
        let keep = || {
            file.commit_as(&self.folder.path(name))?;
            let mut ledger =
                File::options().append(true).create(true).open(self.folder.path(LEDGER))?;
            if ledger.metadata()?.len() == 0 {
                writeln!(ledger, "{LEDGER_HEADER}")?;
            }
            // In one write, so that a kill tears no line.
            ledger.write_all((self.entry(name)? + "\n").as_bytes())
        };
        keep().context(&self.home.cannot_write)
    }

    pub(super) fn keep_text(&self, name: &str, text: &[u8]) -> Result<()> {
        let file = self.draft()?;
        file.file().write_all(text).context(&self.home.cannot_write)?;
        self.keep(name, file)
    }

    /// Whether the last file that was kept under this name is still there, unchanged.
    pub(super) fn has_intact(&self, name: &str) -> bool {
        let ledger = fs::read_to_string(self.folder.path(LEDGER)).unwrap_or_default();
        let mut lines = ledger.lines();
        let is_known = lines.next() == Some(LEDGER_HEADER);
        let recorded =
            lines.rfind(|line| line.split(' ').next() == Some(name)).filter(|_| is_known);
        recorded.is_some_and(|recorded| self.entry(name).is_ok_and(|entry| entry == recorded))
    }

    fn entry(&self, name: &str) -> io::Result<String> {
        let mut file = BufReader::with_capacity(1 << 20, File::open(self.folder.path(name))?);
        let mut checksum = crc32fast::Hasher::new();
        let mut length = 0;
        while let bytes @ [_, ..] = file.fill_buf()? {
            let read = bytes.len();
            checksum.update(bytes);
            length += read as u64;
            file.consume(read);
        }
        Ok(format!("{name} {length} {:08x}", checksum.finalize()))
    }

    /// Puts the kept `files` and the boards in the place of the old certificate. The boards go first
    /// and come last, so that no mixture of the two could pass for a certificate.
    pub(super) fn publish(&self, files: &[String], stop: &Stop) -> Result<()> {
        stop.check()?;
        let old = certificate_in(self.home);
        self.home.remove(BOARDS)?;
        old.iter().try_for_each(|name| self.home.remove(name))?;
        for name in files.iter().map(String::as_str).chain([BOARDS]) {
            fs::rename(self.folder.path(name), self.home.path(name))
                .context(&self.home.cannot_write)?;
        }
        self.remove_all(is_ours)
    }

    fn remove_all(&self, is_unwanted: impl Fn(&str) -> bool) -> Result<()> {
        self.folder
            .names()
            .iter()
            .filter(|name| is_unwanted(name))
            .try_for_each(|name| self.folder.remove(name))
    }
}

/// It leaves no trace, unless there is work for a later run to go on from.
impl Drop for Workshop<'_> {
    fn drop(&mut self) {
        if self.lock.is_none() || self.has_search() || self.folder.has(BEST) {
            return;
        }
        let _harmless_if_left = self.remove_all(is_ours).and_then(|()| self.folder.remove(LOCK));
        self.folder.remove_if_empty();
        if self.has_made_home {
            self.home.remove_if_empty();
        }
    }
}

/// The files of the certificates that are in `folder`, beside their boards.
fn certificate_in(folder: &Folder) -> Vec<String> {
    /// The comments of a certificate's formula name up to every square of its board.
    const COMMENT_BYTES: u64 = 64 << 20;
    let mut files = Record::read(folder).map_or(vec![], |record| record.files_in(folder));
    let formula =
        folder.path(DRAT_FORMULA).is_file().then(|| folder.open(DRAT_FORMULA).ok()).flatten();
    if formula
        .is_some_and(|file| header::is_of_certificate(BufReader::new(file.take(COMMENT_BYTES))))
    {
        files.extend([DRAT_FORMULA, DRAT_PROOF].map(String::from));
    }
    files
}

#[cfg(unix)]
fn is_named(file: &File) -> bool {
    file.metadata().is_ok_and(|it| std::os::unix::fs::MetadataExt::nlink(&it) > 0)
}

#[cfg(not(unix))]
fn is_named(_file: &File) -> bool {
    true
}
