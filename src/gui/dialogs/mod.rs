//! The dialogs. Each draws itself, and says whether it stays open.

mod connect;
mod export;
mod find_error;
mod small;
mod targets;

use egui::{Align, Frame, Id, Layout, Modal, Ui};

pub use self::connect::Connect;
pub use self::export::Export;
pub use self::small::{Question, TypedPath};
use super::app::Scene;
use super::document::Document;
use super::jobs::Derived;
use crate::{Rule, Server};

pub enum Dialog {
    Export(Box<Export>),
    Connect(Connect),
    Servers(Vec<Server>),
    FindError(Box<find_error::FindError>),
    Targets,
    Path(TypedPath),
    Question(Question),
    Message(String),
    Explain(&'static Rule, Derived<(), String>),
    Shortcuts,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Then {
    Stay,
    Close,
}

impl Then {
    fn close_if(closes: bool) -> Self {
        if closes { Self::Close } else { Self::Stay }
    }
}

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, dialogs: &mut Vec<Dialog>, document: Option<&Document>) {
    let (room, mut level) = (ui.content_rect().size() - egui::vec2(72.0, 72.0), 0);
    dialogs.retain_mut(|dialog| {
        level += 1;
        let width: f32 = match dialog {
            Dialog::Export(_) => 1040.0,
            Dialog::FindError(_) | Dialog::Targets | Dialog::Explain(..) => 780.0,
            _ => 580.0,
        };
        let modal = Modal::new(Id::unique(("dialog", level, std::mem::discriminant(dialog))))
            .frame(Frame::window(ui.style()).inner_margin(18));
        let shown = modal.show(ui, |ui| {
            ui.set_width(width.min(room.x));
            ui.set_max_height(room.y);
            ui.spacing_mut().item_spacing.y = 8.0;
            match (dialog, document) {
                (Dialog::Export(export), Some(document)) => export.show(ui, scene, document, room.y),
                (Dialog::FindError(find), Some(document)) => find.show(ui, scene, document, room.y),
                (Dialog::Export(_) | Dialog::FindError(_), None) => Then::Close,
                (Dialog::Connect(connect), _) => connect.show(ui, scene, room.y),
                (Dialog::Servers(servers), _) => connect::servers(ui, scene, servers, room.y),
                (Dialog::Targets, _) => targets::show(ui, scene, room.y),
                (Dialog::Path(path), _) => path.show(ui, scene),
                (Dialog::Question(question), _) => question.show(ui, scene),
                (Dialog::Message(text), _) => small::message(ui, text),
                (Dialog::Explain(rule, text), _) => small::explain(ui, scene, rule, text, room.y),
                (Dialog::Shortcuts, _) => small::shortcuts(ui, room.y),
            }
        });
        shown.inner == Then::Stay && !shown.should_close()
    });
}

/// The row of buttons at the foot, from the right, ending with the one that closes the dialog.
fn footer(ui: &mut Ui, close: &str, buttons: impl FnOnce(&mut Ui) -> Then) -> Then {
    ui.add_space(4.0);
    let row = |ui: &mut Ui| Then::close_if((buttons(ui) == Then::Close) | ui.button(close).clicked());
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), row).inner).inner
}

/// A new dialog spends its first frame measuring itself and cannot take the focus then, so this asks until it has.
fn focus_once(has_focused: &mut bool, field: &egui::Response) {
    if !*has_focused {
        *has_focused = field.has_focus();
        field.request_focus();
    }
}

/// A body that scrolls where the window is short.
fn body<T>(ui: &mut Ui, height: f32, contents: impl FnOnce(&mut Ui) -> T) -> T {
    egui::ScrollArea::vertical().max_height(height - 80.0).auto_shrink([false, true]).show(ui, contents).inner
}
