//! A provider's error text, and the places that it points to.

use super::derived::{Derived, Shared};
use super::document::Document;
use super::jobs::Workers;
use crate::locate::{Located, locate};
use crate::{Catalog, Targets};

#[derive(Clone, PartialEq)]
struct Search {
    catalog: Shared<Catalog>,
    text: String,
}

#[derive(Default)]
pub struct FindError {
    pub text: String,
    pub has_focused: bool,
    located: Derived<Search, Located>,
}

impl FindError {
    pub fn refresh(&mut self, workers: &Workers, document: &Document, known: &Targets) -> Option<Shared<Located>> {
        let search = Search { catalog: document.catalog.clone(), text: self.text.clone() };
        let known = known.clone();
        self.located.update(workers, search, move |Search { catalog, text }, progress| {
            progress.check()?;
            Ok(if text.trim().is_empty() { Located::default() } else { locate(&catalog, &text, &known) })
        });
        self.located.last()
    }
}
