//! The entries that put the proxy in front of servers. Secrets go to the clipboard, and never on screen.

use egui::{Label, RichText, Ui};

use super::parts::{Then, body, footer};
use crate::gui::state::dialog::ProxyOffers;
use crate::gui::widgets::controls::{Controls, card_frame};
use crate::live::Offer;
use crate::text::printable;

/// The sentences under the heading.
const NOTE_HEIGHT: f32 = 50.0;

pub fn show(ui: &mut Ui, dialog: &mut ProxyOffers, height: f32) -> Then {
    ui.heading("Put the proxy in front");
    ui.quiet(
        "It serves a server's tools converted, and restores each call. Paste an entry over the old one, and restart \
         your client. A copy has your own values in place of each •••.",
    );
    body(ui, height - NOTE_HEIGHT, |ui| {
        for (index, offer) in dialog.offers.iter().enumerate() {
            if entry(ui, offer, dialog.copied == Some(index)) {
                ui.copy_text(offer.whole.expose().to_owned());
                dialog.copied = Some(index);
            }
        }
    });
    footer(ui, "Close", |_| Then::Stay)
}

/// Says whether it is to be copied.
fn entry(ui: &mut Ui, offer: &Offer, is_copied: bool) -> bool {
    let verb = if is_copied { "Copied" } else { "Copy" };
    let button = ui.horizontal_wrapped(|ui| {
        let button = ui.button(format!("{verb} the entry of {}", printable(&offer.server.name)));
        if let Some(file) = offer.server.written.as_ref().and_then(|written| written.file.as_ref()) {
            ui.quiet(&format!("for {}", file.display()));
        }
        button
    });
    for caution in &offer.cautions {
        ui.add(Label::new(printable(caution)).wrap());
    }
    let lines: Vec<_> = offer.shown.lines().map(printable).collect();
    card_frame(ui, 8).show(ui, |ui| {
        ui.set_width(ui.available_width());
        // A selection would copy the masks.
        ui.add(Label::new(RichText::new(lines.join("\n")).monospace()).wrap().selectable(false));
    });
    button.inner.clicked()
}
