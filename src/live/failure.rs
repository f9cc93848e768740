//! Why a server gave no tools. Our own words are kept apart from what is quoted, as only that needs masking.

use std::error::Error;

use crate::load::Transport;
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

/// How far a failed attempt came, where that decides what happens next.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stage {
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

    pub fn quoting(words: impl Into<String>, error: &dyn Error) -> Self {
        let causes: Vec<_> =
            std::iter::successors(Some(error), |error| (*error).source()).map(ToString::to_string).collect();
        Self { quote: causes.join(": "), ..Self::new(words) }
    }

    pub fn at(self, stage: Stage) -> Self {
        Self { stage, ..self }
    }

    /// The message, without anything that the server was given through `transport`.
    pub fn cause(&self, transport: &Transport) -> String {
        let mut cause = self.words.clone();
        if !self.quote.is_empty() {
            // Masked first, as a secret that is cut in two would not be found.
            cause += &format!(": {}", clipped(&transport.masked(&self.quote), LONGEST_QUOTE));
        }
        if !self.stderr.is_empty() {
            cause += &format!(". The end of its stderr:\n  {}", transport.masked(&self.stderr).replace('\n', "\n  "));
        }
        cause
    }
}
