//! The one budget of steps and bytes that sampling, validating and comparing draw on.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};

use bumpalo::Bump;

/// Enough for any real tool, and spent in about a twentieth of a second.
const STEPS: usize = 1_500_000;
/// Larger inputs get more in proportion, so that work never grows faster than they do.
const STEPS_PER_BYTE: usize = 20;
const BYTES: usize = 32 << 20;
const BYTES_PER_BYTE: usize = 60;
/// Several tools are worked on at once, each with a budget of its own.
const MOST_BYTES: usize = 256 << 20;

/// A rule asks about one node at a time, and takes the safe side where it gets no answer.
const STEPS_FOR_A_QUESTION: usize = 100_000;

/// What one piece of work may still use. Once it is spent, every answer is "unknown".
pub(crate) struct Budget<'a> {
    steps_left: Cell<usize>,
    /// The arena that the work fills, and the bytes that it may hold.
    memory: Option<(&'a Bump, usize)>,
    cancelled: Option<&'a AtomicBool>,
}

impl<'a> Budget<'a> {
    /// The budget for work in `arena` on schemas and values of `input_bytes` together.
    pub fn new(arena: &'a Bump, input_bytes: usize) -> Self {
        let steps = STEPS.saturating_add(input_bytes.saturating_mul(STEPS_PER_BYTE));
        let bytes = BYTES.saturating_add(input_bytes.saturating_mul(BYTES_PER_BYTE)).min(MOST_BYTES);
        Self { steps_left: Cell::new(steps), memory: Some((arena, bytes)), cancelled: None }
    }

    /// A budget for work that allocates nothing.
    pub fn of_steps(steps: usize) -> Self {
        Self { steps_left: Cell::new(steps), memory: None, cancelled: None }
    }

    /// The budget for one question of a rule.
    pub fn for_a_question() -> Self {
        Self::of_steps(STEPS_FOR_A_QUESTION)
    }

    /// This budget, spent as soon as `cancelled` is set.
    pub fn until(self, cancelled: &'a AtomicBool) -> Self {
        Self { cancelled: Some(cancelled), ..self }
    }

    /// `None` once the budget is spent, so that `?` ends the work.
    pub fn spend(&self, steps: usize) -> Option<()> {
        let is_full = self.memory.is_some_and(|(arena, most)| arena.allocated_bytes() > most);
        let is_cancelled = self.cancelled.is_some_and(|flag| flag.load(Ordering::Relaxed));
        if is_full || is_cancelled || steps >= self.steps_left.get() {
            self.steps_left.set(0);
            return None;
        }
        self.steps_left.set(self.steps_left.get() - steps);
        Some(())
    }

    pub fn steps_left(&self) -> usize {
        self.steps_left.get()
    }

    pub fn is_spent(&self) -> bool {
        self.spend(0).is_none()
    }
}
