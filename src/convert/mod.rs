//! From a tool and a profile to a declaration and its findings.

mod budget;
mod conversion;
mod declaration;
mod export;
mod finding;
mod lower;
mod merge;
mod names;
mod options;
mod pass;
mod request;
pub(crate) mod rules;

use std::sync::{Arc, OnceLock};

use bumpalo::Bump;
use rustc_hash::FxHashMap;

pub use conversion::{Conversion, WayOut};
pub(crate) use declaration::CUSTOM_AS_FUNCTION;
pub use export::{Blocked, Export, ExportOptions};
pub(crate) use finding::Note;
pub use finding::{Effect, Finding, Verdict};
pub use options::{Limits, Options};
pub(crate) use pass::Pass;
pub use request::{RequestFinding, Usage};
pub use rules::{Rule, UnknownRule};

use crate::load::{Catalog, Tool};
use crate::target::Target;

/// Converts the tools of one catalog for one target. It knows them all, so that new names never collide.
/// Cloning is cheap.
#[derive(Clone)]
pub struct Converter(Arc<Shared>);

struct Shared {
    catalog: Catalog,
    target: Target,
    counterpart: OnceLock<Option<Target>>,
    options: Options,
    names: FxHashMap<usize, names::NewName>,
    /// Tools by the name that they are sent as.
    positions: OnceLock<FxHashMap<Box<str>, usize>>,
}

impl Converter {
    /// A converter with the default options.
    pub fn new(catalog: &Catalog, target: &Target) -> Self {
        Self::with_options(catalog, target, &Options::default())
    }

    /// A converter with these options.
    pub fn with_options(catalog: &Catalog, target: &Target, options: &Options) -> Self {
        let names = names::tool_names(catalog.tools(), target.profile(), options);
        Self(Arc::new(Shared {
            catalog: catalog.clone(),
            target: target.clone(),
            counterpart: OnceLock::new(),
            options: options.clone(),
            names,
            positions: OnceLock::new(),
        }))
    }

    /// The input.
    pub fn catalog(&self) -> &Catalog {
        &self.0.catalog
    }

    /// The target.
    pub fn target(&self) -> &Target {
        &self.0.target
    }

    /// The options.
    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// Converts the tool at this position in the catalog.
    pub fn convert(&self, index: usize) -> Option<Conversion> {
        (index < self.catalog().tools().len()).then(|| Conversion::new(self, index))
    }

    /// Converts every tool, in order.
    pub fn conversions(&self) -> impl Iterator<Item = Conversion> {
        (0..self.catalog().tools().len()).map(|index| Conversion::new(self, index))
    }

    /// Converts the tool that a model's call names, or else the one that has this name in the input.
    pub fn find(&self, name: &str) -> Option<Conversion> {
        let positions = self.0.positions.get_or_init(|| {
            let sent_as = |(index, tool): (usize, &Tool)| {
                (self.0.names.get(&index).map_or(tool.name(), |new| &new.name).into(), index)
            };
            // Reversed, so that the first of two with one name wins.
            self.catalog().tools().iter().enumerate().rev().map(sent_as).collect()
        });
        self.convert(positions.get(name).copied().or_else(|| self.catalog().position(name))?)
    }

    fn counterpart(&self) -> Option<&Target> {
        self.0.counterpart.get_or_init(|| self.target().counterpart()).as_ref()
    }

    fn job<'a>(&'a self, arena: &'a Bump, index: usize) -> declaration::Job<'a> {
        let (tool, options) = (&self.catalog().tools()[index], self.options());
        let may_switch = options.non_strict || tool.definition().field("strict").is_some();
        let counterpart = may_switch.then(|| self.counterpart()).flatten().map(Target::profile);
        declaration::Job {
            arena,
            tool,
            new_name: self.0.names.get(&index),
            options,
            profile: self.target().profile(),
            counterpart,
        }
    }
}
