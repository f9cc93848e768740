//! Processes that leave the group of a client or a server, as Codex's servers do. Only Linux can hand them to us.

/// While one lives, this process inherits its descendants that lose their parent. Dropping the last one ends them.
///
/// That is a setting of the whole process, so the program takes one and the library's functions do not.
pub(crate) struct Orphans(());

#[cfg(not(target_os = "linux"))]
impl Orphans {
    pub fn adopt() -> Self {
        Self(())
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;
    use std::sync::{Mutex, PoisonError};

    use nix::sys::prctl::set_child_subreaper;
    use nix::sys::signal::{Signal, kill};
    use nix::sys::wait::waitpid;
    use nix::unistd::{Pid, getpgid, getpgrp};

    use super::Orphans;

    /// Shared, since the window may start servers while those of a cancelled job are still ending.
    struct Adoption {
        holders: usize,
        /// Children from before: a shell's `>(…)` makes one.
        earlier: Vec<Pid>,
    }

    static ADOPTION: Mutex<Adoption> = Mutex::new(Adoption { holders: 0, earlier: Vec::new() });

    impl Orphans {
        pub fn adopt() -> Self {
            let mut adoption = ADOPTION.lock().unwrap_or_else(PoisonError::into_inner);
            if adoption.holders == 0 {
                // Where this is forbidden, the process group is still ended.
                let _ = set_child_subreaper(true);
                adoption.earlier = children();
            }
            adoption.holders += 1;
            Self(())
        }
    }

    impl Drop for Orphans {
        fn drop(&mut self) {
            let mut adoption = ADOPTION.lock().unwrap_or_else(PoisonError::into_inner);
            adoption.holders -= 1;
            if adoption.holders == 0 {
                while adoption.end_one_generation() {}
                let _ = set_child_subreaper(false);
            }
        }
    }

    impl Adoption {
        /// Says whether there were any. Their own children are ours from then on.
        fn end_one_generation(&self) -> bool {
            let mut has_ended_any = false;
            for child in children() {
                // No server runs in our own group, but a file dialog does.
                let is_spared = self.earlier.contains(&child) || getpgid(Some(child)) == Ok(getpgrp());
                if !is_spared && kill(child, Signal::SIGKILL).is_ok() {
                    has_ended_any |= waitpid(child, None).is_ok();
                }
            }
            has_ended_any
        }
    }

    fn children() -> Vec<Pid> {
        let entries = fs::read_dir("/proc").into_iter().flatten().flatten();
        let processes = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok().map(Pid::from_raw));
        processes.filter(|process| parent(*process) == Some(Pid::this())).collect()
    }

    fn parent(process: Pid) -> Option<Pid> {
        let status = fs::read(format!("/proc/{process}/status")).ok()?;
        let status = String::from_utf8_lossy(&status);
        let number = status.lines().find_map(|line| line.strip_prefix("PPid:"))?;
        number.trim().parse().ok().map(Pid::from_raw)
    }
}
