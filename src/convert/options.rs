//! What the user can choose about a conversion.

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
}

/// Bounds on what expanding references and unions may add to one tool.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// Schema levels, up to [`Limits::MOST_DEPTH`].
    pub depth: usize,
    /// References inside one another, up to [`Limits::MOST_REFERENCES`].
    pub references: usize,
    /// Schema nodes added.
    pub nodes: usize,
    /// Bytes added.
    pub bytes: usize,
}

impl Limits {
    /// Beyond this a declaration could not be read back, and the stack would be in doubt.
    pub const MOST_DEPTH: usize = 60;
    /// Beyond this the stack would be in doubt.
    pub const MOST_REFERENCES: usize = 128;
}

impl Default for Limits {
    fn default() -> Self {
        Self { depth: 24, references: 32, nodes: 10_000, bytes: 256 << 10 }
    }
}
