//! What a list of Inspect or Compare keeps between frames: its place, its folds and what is picked out in it.

mod outline;
mod reading;
mod scroll;

pub use outline::{Nested, Outline};
pub use reading::{Panes, Reading, Shown};
pub use scroll::{Reveal, Scroll, Viewport};
