//! Processes that leave a client's process group, as the servers of Codex do. Only Linux can hand them to us.

/// While one lives, this process inherits its descendants that lose their parent. Dropping it ends them.
pub(super) struct Orphans {
    /// Children that are not the client's: a shell's `>(…)` makes one.
    #[cfg(target_os = "linux")]
    spared: Vec<nix::unistd::Pid>,
}

#[cfg(not(target_os = "linux"))]
impl Orphans {
    pub fn adopt() -> Self {
        Self {}
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs;

    use nix::sys::prctl::set_child_subreaper;
    use nix::sys::signal::{Signal, kill};
    use nix::sys::wait::waitpid;
    use nix::unistd::Pid;

    use super::Orphans;

    impl Orphans {
        pub fn adopt() -> Self {
            // Where this is forbidden, the process group is still ended.
            let _ = set_child_subreaper(true);
            Self { spared: children() }
        }

        /// Says whether there were any. Their own children are ours from then on.
        fn end_one_generation(&self) -> bool {
            let mut has_ended_any = false;
            for child in children() {
                if !self.spared.contains(&child) && kill(child, Signal::SIGKILL).is_ok() {
                    has_ended_any |= waitpid(child, None).is_ok();
                }
            }
            has_ended_any
        }
    }

    impl Drop for Orphans {
        fn drop(&mut self) {
            while self.end_one_generation() {}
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
