//! From a tool and a dialect to a declaration, its findings, and the plan that restores its calls.

mod caveat;
mod conversion;
mod converter;
mod draft;
mod export;
mod finding;
mod job;
mod lower;
mod names;
mod notes;
mod options;
mod plan;
mod planner;
mod portable;
mod request;
mod request_text;
mod response;
mod route;
pub(crate) mod rules;

pub(crate) use caveat::Caveat;
pub use conversion::{Conversion, WayOut};
pub use converter::Converter;
pub use export::{Blocked, Export, ExportOptions};
pub(crate) use finding::{ArgumentPaths, FindingKind, Objection, joined, place};
pub use finding::{Finding, Verdict};
pub(crate) use job::{Converted, Need};
pub(crate) use names::{argument_renames, fitting_name};
pub(crate) use notes::Note;
pub use options::Options;
pub(crate) use plan::{Case, Step};
pub use plan::{RestorePlan, ToolPlan};
pub use request::{RequestFinding, Usage};
pub use rules::UnknownRule;
