//! What the user can choose about a conversion.

use crate::schema::Limits;
use crate::target::Caution;

/// Choices that apply to every tool. The defaults change the least.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// Also change what is only at risk.
    pub cautious: bool,
    /// A way out: write recursion out this many times where a target cannot express it.
    pub unroll: Option<usize>,
    /// A way out: send a free-form argument as a string of JSON, which restore parses.
    pub json_text: bool,
    /// A way out: send a tool that strict mode rejects without strict mode.
    pub non_strict: bool,
    /// Where expansion stops.
    pub limits: Limits,
    /// The server's name in the prefixes that clients give tools, instead of each tool's [own](crate::Tool::server_name).
    pub server_name: Option<String>,
}

impl Options {
    pub(crate) fn caution(&self) -> Caution {
        if self.cautious { Caution::Cautious } else { Caution::Usual }
    }
}
