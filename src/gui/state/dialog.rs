//! The dialogs that can be open, each with what has been entered in it.

use std::path::PathBuf;

use super::connect::Connect;
use super::derived::Derived;
use super::export::ExportForm;
use super::find_error::FindError;
use super::jobs::Workers;
use super::loaded::Loaded;
use super::purpose::Purpose;
use super::writing::Writing;
use crate::live::Offer;
use crate::report::Explanation;
use crate::{Configuration, Rule};

/// Closing one drops it, which stops its jobs.
pub enum Dialog {
    Export(Box<ExportForm>),
    Connect(Connect),
    /// The servers of an MCP configuration.
    Servers(Configuration),
    Proxy(ProxyOffers),
    FindError(Box<FindError>),
    Targets,
    Path(TypedPath),
    Question(Question),
    Message(String),
    Explain(Explain),
    Shortcuts,
}

pub struct ProxyOffers {
    pub offers: Vec<Offer>,
    /// The one that is on the clipboard.
    pub copied: Option<usize>,
}

/// A step that gives up the open tools.
pub enum Leaving {
    Open(Box<Loaded>),
    Close,
    Quit,
}

/// A step that loses something, and so waits for a yes.
pub enum Question {
    Discard(Leaving),
    Replace { doubt: String, writing: Writing },
}

/// Stands in for the system's file dialog where there is none.
pub struct TypedPath {
    pub purpose: Purpose,
    pub text: String,
    pub has_focused: bool,
}

impl TypedPath {
    pub fn new(purpose: Purpose) -> Self {
        Self { purpose, text: String::new(), has_focused: false }
    }

    /// What was typed, or else the suggested name.
    pub fn path(&self) -> Option<PathBuf> {
        let typed = self.text.trim().trim_matches('"');
        if typed.is_empty() {
            self.purpose.file_name().map(PathBuf::from)
        } else if let Some(in_home) = typed.strip_prefix("~/")
            && let Some(home) = dirs::home_dir()
        {
            Some(home.join(in_home))
        } else {
            Some(typed.into())
        }
    }
}

/// A rule's manual page.
pub struct Explain {
    pub rule: &'static Rule,
    pub text: Derived<&'static Rule, String>,
}

impl Explain {
    pub fn new(rule: &'static Rule) -> Self {
        Self { rule, text: Derived::default() }
    }

    pub fn refresh(&mut self, workers: &Workers) {
        self.text.update(workers, self.rule, |rule, _| Ok(Explanation::of(rule).text()));
    }
}
