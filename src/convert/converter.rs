//! One catalog on one target.

use std::sync::{Arc, OnceLock};

use bumpalo::Bump;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;

use super::job::{Job, Need};
use super::names::{self, NewName};
use super::route::Trip;
use super::{Conversion, Converted, Options, ToolPlan};
use crate::client::{Passage, Roster};
use crate::load::{Catalog, Tool, ToolKind};
use crate::target::{Dialect, Target};

/// Converts the tools of one catalog for one target. It knows them all, so that new names never collide.
/// Cloning is cheap.
#[derive(Clone)]
pub struct Converter(Arc<Shared>);

struct Shared {
    catalog: Catalog,
    target: Target,
    counterpart: OnceLock<Option<Target>>,
    options: Options,
    /// By position in the catalog.
    new_names: FxHashMap<usize, NewName>,
    /// Where the target is a route.
    roster: Option<Roster>,
    /// The positions of the tools with which a route's client loses their server.
    fatal_tools: OnceLock<Vec<usize>>,
    /// Positions by the name that each tool is sent as. The members of different namespaces can share one.
    positions: OnceLock<FxHashMap<Box<str>, Vec<usize>>>,
    /// By position; `None` for a rejected tool.
    plans: OnceLock<Vec<OnceLock<Option<Box<ToolPlan>>>>>,
}

impl Converter {
    /// A converter with the default options.
    pub fn new(catalog: &Catalog, target: &Target) -> Self {
        Self::with_options(catalog, target, &Options::default())
    }

    /// A converter with these options.
    pub fn with_options(catalog: &Catalog, target: &Target, options: &Options) -> Self {
        let dialect = target.dialect(options.caution());
        let rules = &names::rules_for(catalog.tools(), dialect, options.server_name.as_deref());
        let roster =
            target.route().map(|route| Roster::new(route.clone(), catalog.tools(), options.server_name.as_deref()));
        let new_names = match roster {
            Some(_) => FxHashMap::default(),
            None => names::tool_names(catalog.tools(), rules, &target.profile().wire, dialect),
        };
        Self(Arc::new(Shared {
            catalog: catalog.clone(),
            target: target.clone(),
            counterpart: OnceLock::new(),
            options: options.clone(),
            new_names,
            roster,
            fatal_tools: OnceLock::new(),
            positions: OnceLock::new(),
            plans: OnceLock::new(),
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
        self.catalog().tools().get(index)?;
        Some(Conversion::new(self, index))
    }

    /// Converts every tool, in order.
    pub fn conversions(&self) -> impl Iterator<Item = Conversion> {
        (0..self.catalog().tools().len()).map(|index| Conversion::new(self, index))
    }

    /// Converts the tool that a model's call names, or else the one that has this name in the input.
    /// A name that several namespaces share finds none; `namespace.name` does.
    pub fn find(&self, name: &str) -> Option<Conversion> {
        self.convert(self.position(name).ok()?)
    }

    /// Fails with the namespaces that share the name, or with none where no tool has it.
    pub(crate) fn position(&self, name: &str) -> Result<usize, Vec<&str>> {
        let tools = self.catalog().tools();
        let as_written: Vec<_>;
        let candidates = match self.positions().get(name) {
            Some(sent) => sent,
            None => {
                as_written = (0..tools.len()).filter(|index| tools[*index].is_called(name)).collect();
                &as_written
            }
        };
        let mut namespaces = IndexSet::new();
        for &index in candidates {
            match tools[index].namespace() {
                Some(namespace) => namespaces.insert(namespace),
                None => return Ok(index),
            };
        }
        if namespaces.len() == 1 { Ok(candidates[0]) } else { Err(namespaces.into_iter().collect()) }
    }

    fn positions(&self) -> &FxHashMap<Box<str>, Vec<usize>> {
        self.0.positions.get_or_init(|| {
            let mut positions: FxHashMap<Box<str>, Vec<usize>> = FxHashMap::default();
            for (index, tool) in self.catalog().tools().iter().enumerate() {
                let sent_as = match self.roster() {
                    Some(roster) => roster.sent_name(index).unwrap_or(tool.name()),
                    None => self.0.new_names.get(&index).map_or(tool.name(), |new| &new.name),
                };
                positions.entry(sent_as.into()).or_default().push(index);
            }
            positions
        })
    }

    /// The plan of the tool at `index`, which is kept once `make` has given it.
    pub(crate) fn plan_or(&self, index: usize, make: impl FnOnce() -> Option<ToolPlan>) -> Option<&ToolPlan> {
        let plans = self.0.plans.get_or_init(|| vec![OnceLock::new(); self.catalog().tools().len()]);
        plans.get(index)?.get_or_init(|| make().map(Box::new)).as_deref()
    }

    pub(super) fn fatal_tool_beside(&self, tool: &Tool) -> Option<&Tool> {
        let (route, tools) = (self.roster()?.route(), self.catalog().tools());
        let is_fatal = |index: &usize| {
            !matches!(tools[*index].kind(), ToolKind::BuiltIn | ToolKind::Response)
                && Passage::is_fatal(route, tools[*index].definition(), self.options().limits)
        };
        let fatal = self.0.fatal_tools.get_or_init(|| (0..tools.len()).filter(is_fatal).collect());
        let is_beside =
            |other: &&Tool| self.options().server_name.is_some() || other.server_name() == tool.server_name();
        fatal.iter().map(|index| &tools[*index]).find(is_beside)
    }

    pub(crate) fn roster(&self) -> Option<&Roster> {
        self.0.roster.as_ref()
    }

    pub(super) fn dialect(&self) -> &Dialect {
        self.target().dialect(self.options().caution())
    }

    pub(super) fn counterpart(&self) -> Option<&Target> {
        self.0.counterpart.get_or_init(|| self.target().counterpart()).as_ref()
    }

    /// Converts the tool at `index` into an arena that the caller can use again.
    pub(crate) fn convert_in<'a>(&'a self, arena: &'a Bump, index: usize) -> Converted<'a> {
        self.convert_for(Need::Declaration, arena, index)
    }

    /// Likewise, but it may spare what is not needed.
    pub(crate) fn convert_for<'a>(&'a self, need: Need, arena: &'a Bump, index: usize) -> Converted<'a> {
        let (tool, options) = (self.catalog().tools()[index].definition(), self.options());
        if let Some(roster) = self.roster() {
            return Trip { arena, roster, index, tool, options, route: self.target() }.run();
        }
        // Most tools never need the other mode, and reading its profile would delay a small run.
        let may_switch = options.non_strict || tool.field("strict").is_some();
        let counterpart = if may_switch { self.counterpart() } else { None };
        let new_name = self.0.new_names.get(&index);
        let job = Job { arena, tool, new_name, options, target: self.target(), counterpart, need };
        if self.target().members().is_empty() {
            job.run()
        } else {
            super::portable::run(Job { need: Need::Declaration, ..job })
        }
    }
}
