//! Questions about keys and focus.
//!
//! egui runs the closure of `input`, `memory` and the like under the context's one lock, so a closure that asks the
//! context anything, even through `Response::lost_focus`, freezes the window for good. `clippy.toml` forbids those
//! methods everywhere else. A closure here touches only its argument and plain values, and never comes from a caller.
#![expect(clippy::disallowed_methods, reason = "this is the one place that takes the context's lock")]

use std::path::PathBuf;

use egui::{Context, Event, EventFilter, Id, Key, KeyboardShortcut, Modifiers, Response, TextEdit};

/// Takes the key press, if there was one, so that nothing else sees it.
pub fn take_shortcut(context: &Context, shortcut: KeyboardShortcut) -> bool {
    context.input_mut(|input| input.consume_shortcut(&shortcut))
}

/// How often `key` was pressed since the last frame.
pub fn presses(context: &Context, key: Key) -> usize {
    context.input(|input| input.num_presses(key))
}

pub fn modifiers(context: &Context) -> Modifiers {
    context.input(|input| input.modifiers)
}

/// Whether the user left a text field by pressing `key`.
pub fn left_with(field: &Response, key: Key) -> bool {
    field.lost_focus() && presses(&field.ctx, key) > 0
}

pub fn is_copy_requested(context: &Context) -> bool {
    context.input(|input| input.events.contains(&Event::Copy))
}

pub fn is_close_requested(context: &Context) -> bool {
    context.input(|input| input.viewport().close_requested())
}

pub fn pasted(context: &Context) -> Vec<String> {
    let text = |event: &Event| match event {
        Event::Paste(text) => Some(text.clone()),
        _ => None,
    };
    context.input(|input| input.events.iter().filter_map(text).collect())
}

pub fn dropped_files(context: &Context) -> Vec<PathBuf> {
    context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect())
}

fn focused(context: &Context) -> Option<Id> {
    context.memory(|memory| memory.focused())
}

pub fn has_focus(context: &Context, id: Id) -> bool {
    focused(context) == Some(id)
}

/// Whether a text field has the focus.
pub fn is_typing(context: &Context) -> bool {
    focused(context).is_some_and(|id| TextEdit::load_state(context, id).is_some())
}

pub fn request_focus(context: &Context, id: Id) {
    context.memory_mut(|memory| memory.request_focus(id));
}

/// Gives the arrow keys to the focused widget; they would otherwise move the focus.
pub fn keep_arrow_keys(context: &Context, id: Id) {
    let filter = EventFilter { horizontal_arrows: true, vertical_arrows: true, ..EventFilter::default() };
    context.memory_mut(|memory| memory.set_focus_lock_filter(id, filter));
}

/// A new dialog spends its first frame measuring itself and cannot take the focus then, so this asks until it has.
pub fn focus_once(has_focused: &mut bool, field: &Response) {
    if !*has_focused {
        *has_focused = field.has_focus();
        field.request_focus();
    }
}
