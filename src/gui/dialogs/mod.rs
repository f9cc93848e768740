//! The dialogs. Each draws itself, and says whether it stays open.

mod connect;
mod export;
mod export_preview;
mod find_error;
mod help;
mod parts;
mod path;
mod proxy;
mod question;
mod servers;
mod targets;

use std::mem;

use egui::{Frame, Id, Modal, Ui, Vec2};

use self::parts::Then;
use super::state::action::Action;
use super::state::dialog::Dialog;
use super::state::document::Document;
use super::state::scene::Scene;

/// What a dialog leaves free of the window's width and height.
const MARGINS: Vec2 = Vec2::splat(72.0);

pub fn show(ui: &mut Ui, scene: &mut Scene<'_>, dialogs: &mut Vec<Dialog>, document: Option<&Document>) {
    let room = ui.content_rect().size() - MARGINS;
    for (level, mut dialog) in mem::take(dialogs).into_iter().enumerate() {
        let id = Id::unique(("dialog", level, mem::discriminant(&dialog)));
        let modal = Modal::new(id).frame(Frame::window(ui.style()).inner_margin(18)).show(ui, |ui| {
            ui.set_width(width(&dialog).min(room.x));
            ui.set_max_height(room.y);
            ui.spacing_mut().item_spacing.y = 8.0;
            contents(ui, scene, &mut dialog, document, room.y)
        });
        match (modal.inner, dialog) {
            (Then::Stay, dialog) if !modal.should_close() => dialogs.push(dialog),
            (Then::Agree, Dialog::Question(question)) => scene.ask(Action::Agree(question)),
            _ => {}
        }
    }
}

fn width(dialog: &Dialog) -> f32 {
    match dialog {
        Dialog::Export(_) => 1040.0,
        Dialog::FindError(_) | Dialog::Proxy(_) | Dialog::Targets | Dialog::Explain(_) => 780.0,
        _ => 580.0,
    }
}

fn contents(ui: &mut Ui, scene: &mut Scene<'_>, dialog: &mut Dialog, document: Option<&Document>, height: f32) -> Then {
    match (dialog, document) {
        (Dialog::Export(form), Some(document)) => export::show(ui, scene, document, form, height),
        (Dialog::FindError(find), Some(document)) => find_error::show(ui, scene, document, find, height),
        (Dialog::Export(_) | Dialog::FindError(_), None) => Then::Close,
        (Dialog::Connect(connect), _) => connect::show(ui, scene, connect, height),
        (Dialog::Servers(configuration), _) => servers::show(ui, scene, configuration, height),
        (Dialog::Proxy(offers), _) => proxy::show(ui, offers, height),
        (Dialog::Targets, _) => targets::show(ui, scene, height),
        (Dialog::Path(typed), _) => path::show(ui, scene, typed),
        (Dialog::Question(question), _) => question::ask(ui, question),
        (Dialog::Message(text), _) => question::tell(ui, text),
        (Dialog::Explain(explain), _) => help::explain(ui, scene, explain, height),
        (Dialog::Shortcuts, _) => help::shortcuts(ui, height),
    }
}
