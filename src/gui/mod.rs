//! The window. It presents what the library works out, and never computes or waits in a frame.
//!
//! `state` draws nothing and `widgets` keep no state. They share only the plain values of `mark` and `code`.
//! `views` and `dialogs` draw the state with the widgets, and `app` sets the order of a frame.

mod app;
mod code;
mod dialogs;
mod launch;
mod mark;
mod native;
mod state;
mod views;
mod widgets;

pub use self::app::App;
pub use self::launch::Launch;
pub(crate) use self::native::run;
