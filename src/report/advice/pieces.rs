//! The pieces of advice in `assets/advice/`, read on first need.
//!
//! Texts may hold [blanks](super::blanks) such as `<keyword>`. The first piece that fits a finding is its advice.

use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde::Deserialize;

use super::traits::Trait;
use super::{Language, Meaning};

/// In the order in which their pieces are tried.
const FILES: [&str; 7] = [
    include_str!("../../../assets/advice/none.toml"),
    include_str!("../../../assets/advice/responses.toml"),
    include_str!("../../../assets/advice/tools.toml"),
    include_str!("../../../assets/advice/slips.toml"),
    include_str!("../../../assets/advice/shapes.toml"),
    include_str!("../../../assets/advice/values.toml"),
    include_str!("../../../assets/advice/terms.toml"),
];

/// A test makes sure that the files can be read.
pub(super) static BOOK: LazyLock<Book> = LazyLock::new(|| toml::from_str(&FILES.concat()).unwrap_or_default());

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Book {
    #[serde(rename = "none")]
    pub exemptions: Vec<Exemption>,
    #[serde(rename = "piece")]
    pub pieces: Vec<Piece>,
    response_words: IndexMap<String, String>,
    pub keywords: FxHashMap<String, Term>,
    pub formats: FxHashMap<String, Term>,
}

impl Book {
    /// A text that is written for a tool, as it is said of a response schema.
    pub fn for_response(&self, text: &str) -> String {
        self.response_words.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    }
}

/// Findings that need no advice.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Exemption {
    pub on: Condition,
    pub why: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct Piece {
    pub id: String,
    pub on: Condition,
    /// An argument's schema such as the change leaves behind. The piece is not for a target that fails it.
    pub leads_to: Option<String>,
    /// An argument's schema. The piece is only for a target that fails it.
    pub unless_it_takes: Option<String>,
    /// The sentence. The piece is not for a finding that cannot fill its blanks, or those of `needs`.
    pub say: String,
    #[serde(default)]
    pub needs: String,
    pub pydantic: Option<Lines>,
    pub zod: Option<Lines>,
    /// The change in JSON where it is mechanical.
    pub edit: Option<Patch>,
    /// A sketch of it where it is not.
    pub json: Option<Lines>,
    #[serde(default)]
    pub meaning: Meaning,
    /// What follows for the tool's code.
    pub then: Option<String>,
    /// The same where it is different for a schema that one library made.
    #[serde(default)]
    pub then_in: FxHashMap<Language, String>,
    pub written: Option<Written>,
    /// What to add where it is a client that objects.
    pub through_client: Option<String>,
    /// Whether the proxy and `convert` make this change on the way.
    #[serde(default)]
    pub is_converted: bool,
}

#[derive(Deserialize)]
pub(super) struct Lines {
    pub before: String,
    pub after: String,
}

/// A change to the members of the schema that the finding is in.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Patch {
    /// Keywords, with spaces between them. Those that the schema lacks are passed over.
    #[serde(default)]
    pub remove: String,
    /// Members as JSON, without the braces.
    #[serde(default)]
    pub set: String,
}

/// What to say where a framework wrote the keyword.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Written {
    /// The languages of those frameworks.
    pub by: Vec<Language>,
    pub text: String,
    /// A tool's schema with nothing else wrong, to find the routes on which it does no harm.
    pub sample: Option<String>,
}

/// A keyword or a format in each language.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Term {
    pub words: String,
    pydantic: Option<String>,
    zod: Option<String>,
}

impl Term {
    pub fn code(&self, language: Language) -> Option<&str> {
        match language {
            Language::Pydantic => self.pydantic.as_deref(),
            Language::Zod => self.zod.as_deref(),
            Language::Json => None,
        }
    }
}

/// Alternatives, of which one must hold. Each names [traits](super::traits) of a finding: `"a|b c !d"` asks for `a` or
/// `b`, and `c`, and not `d`.
#[derive(Deserialize)]
#[serde(from = "Vec<String>")]
pub(super) struct Condition(Vec<Vec<Demand>>);

/// One word of an alternative.
enum Demand {
    AnyOf(Vec<Trait>),
    Not(Trait),
}

impl From<Vec<String>> for Condition {
    fn from(alternatives: Vec<String>) -> Self {
        let demand = |word: &str| match word.strip_prefix('!') {
            Some(name) => Demand::Not(Trait::named(name)),
            None => Demand::AnyOf(word.split('|').map(Trait::named).collect()),
        };
        Self(alternatives.iter().map(|alternative| alternative.split(' ').map(demand).collect()).collect())
    }
}

impl Condition {
    pub fn holds(&self, has: impl Fn(&Trait) -> bool) -> bool {
        let is_met = |demand: &Demand| match demand {
            Demand::AnyOf(traits) => traits.iter().any(&has),
            Demand::Not(barred) => !has(barred),
        };
        self.0.iter().any(|alternative| alternative.iter().all(is_met))
    }
}

#[cfg(test)]
mod tests {
    use super::super::blanks::{Blank, split_at_blank};
    use super::*;
    use crate::json::Keyword;
    use crate::rule::Rule;
    use crate::schema::Shapes;
    use crate::target::{Measure, Subject};

    #[test]
    fn the_files_name_only_traits_and_blanks_that_exist() {
        let book: Book = toml::from_str(&FILES.concat()).unwrap();
        let mut known = vec![Subject::ToolName.name(), Subject::NamespaceName.name(), Subject::ArgumentName.name()];
        known.extend(Rule::ALL.iter().map(|rule| rule.id));
        known.extend(Keyword::written().iter().map(Keyword::name));
        known.extend(Shapes::all().iter().map(|shape| shape.name()));
        known.extend(enumset::EnumSet::<Measure>::all().iter().map(Measure::name));
        let conditions = book.pieces.iter().map(|piece| &piece.on).chain(book.exemptions.iter().map(|none| &none.on));
        for demand in conditions.flat_map(|condition| &condition.0).flatten() {
            let traits = match demand {
                Demand::AnyOf(traits) => &traits[..],
                Demand::Not(barred) => std::slice::from_ref(barred),
            };
            for Trait { name, fact } in traits {
                assert!(known.contains(&name.as_str()) || fact.is_some(), "no trait is called `{name}`");
            }
        }
        for mut rest in FILES {
            while let Some((_, name, after)) = split_at_blank(rest) {
                assert!(name.parse::<Blank>().is_ok(), "no blank is called `{name}`");
                rest = after;
            }
        }
    }

    #[test]
    fn each_piece_has_an_id_of_its_own() {
        let ids: rustc_hash::FxHashSet<_> = BOOK.pieces.iter().map(|piece| &piece.id).collect();
        assert_eq!(ids.len(), BOOK.pieces.len());
    }

    #[test]
    fn a_piece_that_changes_the_meaning_says_what_follows() {
        assert!(!BOOK.pieces.is_empty());
        for piece in &BOOK.pieces {
            assert!(piece.meaning == Meaning::Kept || piece.then.is_some(), "{}", piece.id);
        }
    }
}
