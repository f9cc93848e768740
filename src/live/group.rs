//! A program with all that it starts. Launchers such as npx run the real one as a child.

use std::io;
use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};

/// How long a program gets to stop what it started, and how often it is looked at meanwhile.
const GRACE: Duration = Duration::from_secs(1);
const GRACE_TURN: Duration = Duration::from_millis(20);

pub(super) fn start(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command.spawn()
}

/// Asks the group to end, and then ends it. Each call fails only where it is gone already.
pub(super) fn end(group: &mut dyn ChildWrapper) {
    #[cfg(unix)]
    let _ = group.signal(nix::sys::signal::Signal::SIGTERM as i32);
    let asked = Instant::now();
    while matches!(group.inner_mut().try_wait(), Ok(None)) && asked.elapsed() < GRACE {
        thread::sleep(GRACE_TURN);
    }
    let _ = group.start_kill();
    let _ = group.inner_mut().wait();
}
