//! What every view and dialog is handed.

use super::action::Action;
use super::choices::Choices;
use super::derived::Shared;
use super::jobs::Workers;
use super::survey::Survey;

/// What views read, and where they put what the user asked for.
pub struct Scene<'a> {
    pub workers: &'a Workers,
    pub choices: &'a Choices,
    pub survey: Option<Shared<Survey>>,
    actions: Vec<Action>,
}

impl<'a> Scene<'a> {
    pub fn new(workers: &'a Workers, choices: &'a Choices, survey: Option<Shared<Survey>>) -> Self {
        Self { workers, choices, survey, actions: Vec::new() }
    }

    /// The action is applied once the frame is drawn.
    pub fn ask(&mut self, action: impl Into<Action>) {
        self.actions.push(action.into());
    }

    pub fn into_actions(self) -> Vec<Action> {
        self.actions
    }
}
