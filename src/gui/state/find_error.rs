//! A provider's error text, and the places that it points to.

use super::choices::Choices;
use super::derived::{Derived, Shared};
use super::document::Document;
use super::jobs::Workers;
use crate::locate::{Located, locate_through};
use crate::{Catalog, Target};

#[derive(Clone, PartialEq)]
struct Search {
    catalog: Shared<Catalog>,
    text: String,
    /// The target on show, which counts if it is a route.
    target: Target,
}

#[derive(Default)]
pub struct FindError {
    pub text: String,
    pub has_focused: bool,
    located: Derived<Search, Located>,
}

impl FindError {
    pub fn refresh(&mut self, workers: &Workers, document: &Document, choices: &Choices) -> Option<Shared<Located>> {
        let search =
            Search { catalog: document.catalog.clone(), text: self.text.clone(), target: choices.target.clone() };
        let (known, options) = (choices.known.clone(), choices.options.clone());
        self.located.update(workers, search, move |Search { catalog, text, target }, progress| {
            progress.check()?;
            Ok(if text.trim().is_empty() {
                Located::default()
            } else {
                locate_through(&catalog, &text, &known, &target, &options)
            })
        });
        self.located.last()
    }
}
