//! Tries a schema on a target, so that advice follows the profiles and repeats nothing that they say.

use rustc_hash::FxHashMap;

use crate::convert::{Conversion, Converter, Options, rules::object_closed};
use crate::load::{Catalog, ToolKind};
use crate::rule::Effect;
use crate::target::{AsIs, Target};

/// JSON text of the advice's own.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Sample {
    /// A whole tool's schema.
    Schema(&'static str),
    /// The schema of a tool's only argument.
    Argument(&'static str),
}

/// All that a trial takes over from the user's own tool.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Frame {
    is_response: bool,
    /// Asking for strict mode brings its rules.
    is_strict: bool,
}

impl Frame {
    fn of(conversion: &Conversion) -> Self {
        let tool = conversion.tool();
        let is_strict = tool.definition().field("strict").is_some_and(|field| field.value.is_true());
        Self { is_response: tool.kind() == ToolKind::Response, is_strict }
    }

    fn around(self, schema: &str) -> String {
        let strict = if self.is_strict { r#""strict": true, "# } else { "" };
        if self.is_response {
            format!(r#"{{"response_format": {{{strict}"schema": {schema}}}}}"#)
        } else {
            format!(r#"{{"name": "tool", "description": "A tool.", {strict}"inputSchema": {schema}}}"#)
        }
    }
}

/// The samples that have been tried, each with whether a target takes it.
#[derive(Default)]
pub(super) struct Trials(FxHashMap<(Sample, Frame), Vec<(Target, bool)>>);

impl Trials {
    /// Whether the sample arrives as it is written, with its meaning.
    pub fn takes(&mut self, like: &Conversion, target: &Target, sample: Sample) -> bool {
        let outcomes = self.0.entry((sample, Frame::of(like))).or_default();
        if let Some((_, is_taken)) = outcomes.iter().find(|(tried, _)| tried == target) {
            return *is_taken;
        }
        let is_taken = takes(like, target, sample);
        outcomes.push((target.clone(), is_taken));
        is_taken
    }
}

/// A tool or a response schema like the one that `like` is of, with this schema instead, on the target.
pub(super) fn convert(like: &Conversion, schema: &str, target: &Target, options: &Options) -> Option<Conversion> {
    let catalog = Catalog::from_bytes("advice", Frame::of(like).around(schema).as_bytes()).ok()?;
    Converter::with_options(&catalog, target, options).convert(0)
}

fn takes(like: &Conversion, target: &Target, sample: Sample) -> bool {
    let schema = match sample {
        Sample::Schema(schema) => schema.to_owned(),
        Sample::Argument(argument) => {
            format!(r#"{{"type": "object", "properties": {{"a": {argument}}}, "required": ["a"]}}"#)
        }
    };
    let Some(conversion) = convert(like, &schema, target, &Options::default()) else { return false };
    // That strict targets want objects closed does not count.
    let mut notes = conversion.converted().notes.iter().filter(|note| note.rule != &object_closed::RULE);
    notes.all(|note| note.effect == Effect::None && note.as_is() != AsIs::Refused)
}
