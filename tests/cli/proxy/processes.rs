//! The server's status and standard error, and that nothing of it is left.

use std::process::{Child, Command};
use std::sync::mpsc::RecvTimeoutError;

use super::{End, PATIENCE};
use crate::Scratch;

#[test]
fn the_status_and_the_last_words_are_passed_on() {
    let scratch = Scratch::new();
    let run = scratch.piped(&["proxy", "--", "sh", "-c", "cat; echo last; echo oops >&2; exit 7"], "first\n");
    assert_eq!((run.code, run.out.as_str(), run.err.as_str()), (7, "first\nlast\n", "oops\n"));
    assert_eq!(scratch.piped(&["proxy", "--", "sh", "-c", "kill -s KILL $$"], "").code, 137);
    let run = scratch.run("proxy -- no-such-program hunter2");
    assert!(run.code == 2 && run.err.contains("`no-such-program` could not") && !run.err.contains("hunter2"));
}

/// Ends a proxy whose server ignores both its input and SIGTERM, and has a child.
fn nothing_is_left_after(end: impl FnOnce(&mut End, &Child)) {
    let scratch = Scratch::new();
    let server = "trap '' TERM; sleep 60 & while read -r line; do echo $line; done; sleep 60";
    let mut proxy = scratch.command(&["proxy", "--", "sh", "-c", server]).spawn().unwrap();
    let mut client = End::client_of(&mut proxy);
    let stderr = End::new(proxy.stderr.take().unwrap(), std::io::sink());
    client.send("ready");
    client.line();
    end(&mut client, &proxy);
    // Each of those processes holds this pipe open.
    assert_eq!(stderr.lines.recv_timeout(PATIENCE), Err(RecvTimeoutError::Disconnected));
    proxy.wait().unwrap();
}

#[test]
fn no_process_outlives_the_end_of_input() {
    nothing_is_left_after(|client, _| client.writer = None);
}

#[test]
fn no_process_outlives_a_signal() {
    for signal in ["TERM", "KILL"] {
        nothing_is_left_after(|_, proxy| {
            let kill = format!("kill -s {signal} {}", proxy.id());
            assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        });
    }
}
