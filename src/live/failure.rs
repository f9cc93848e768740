//! Why a server gave no tools. Our own words are kept apart from what is quoted, as only that needs masking.

use std::error::Error;

use crate::load::FailedServer;
use crate::text::clipped;

/// The characters of a server's message that are shown. Some send a whole web page.
const LONGEST_QUOTE: usize = 2000;

/// Why a server gave no tools. The server's secrets are masked in it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{server}: {cause}")]
pub struct ConnectError {
    /// The server's name.
    pub server: String,
    /// What happened, with the end of the server's stderr where there is one.
    pub cause: String,
}

impl From<FailedServer> for ConnectError {
    fn from(failed: FailedServer) -> Self {
        Self { cause: failed.details(), server: failed.server }
    }
}

/// How far a failed attempt came, where that decides what happens next.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stage {
    /// Nothing there speaks this transport.
    Unreached,
    /// The server answered the handshake with an error.
    HandshakeRefused,
    /// The connection closed before the list was in.
    Closed,
    /// We gave up, so how the server then ended says nothing.
    GivenUp,
    /// Its pages went on and on.
    Endless,
    #[default]
    Other,
}

#[derive(Default)]
pub(super) struct Failure {
    pub stage: Stage,
    pub words: String,
    /// What the server or a library said.
    pub quote: String,
    /// The last lines of the server's stderr.
    pub stderr: String,
}

impl Failure {
    pub fn new(words: impl Into<String>) -> Self {
        Self { words: words.into(), ..Self::default() }
    }

    pub fn cancelled() -> Self {
        Self::new("it was cancelled").at(Stage::GivenUp)
    }

    pub fn quoting(words: impl Into<String>, error: &dyn Error) -> Self {
        let causes: Vec<_> =
            std::iter::successors(Some(error), |error| (*error).source()).map(ToString::to_string).collect();
        Self { quote: causes.join(": "), ..Self::new(words) }
    }

    pub fn at(self, stage: Stage) -> Self {
        Self { stage, ..self }
    }

    /// The failure of `server`, with `masked` applied to all that is quoted.
    pub fn of(self, server: &str, masked: impl Fn(&str) -> String) -> FailedServer {
        let mut cause = self.words;
        if !self.quote.is_empty() {
            // Masked first, as a secret that is cut in two would not be found.
            cause += &format!(": {}", clipped(&masked(&self.quote), LONGEST_QUOTE));
        }
        FailedServer { server: server.to_owned(), cause, stderr: masked(&self.stderr) }
    }
}
