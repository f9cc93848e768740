//! Live ways in: an MCP server, the servers of a configuration, and capturing a client's request.

use std::sync::atomic::Ordering;
use std::time::Duration;

use egui::{Key, RichText, TextEdit, Ui};

use super::{Then, body, focus_once, footer};
use crate::gui::actions::{Action, Use};
use crate::gui::app::Scene;
use crate::gui::document::Loaded;
use crate::gui::jobs::Task;
use crate::gui::theme::colors;
use crate::gui::widgets::{Mark, Widgets};
use crate::live::Capture;
use crate::text::printable;
use crate::{Catalog, Server};

#[derive(Default)]
pub struct Connect {
    address: String,
    /// Name and value.
    headers: Vec<(String, String)>,
    problem: Option<String>,
    /// Dropping the task stops the listener.
    listening: Option<Task<Option<Catalog>>>,
    base_url: String,
    compares: bool,
    has_focused: bool,
}

impl Connect {
    pub fn capturing_to_compare() -> Self {
        Self { compares: true, ..Self::default() }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, scene: &mut Scene<'_>, height: f32) -> Then {
        if let Some(catalog) = Task::finished(&mut self.listening).flatten() {
            scene.actions.push(Action::Read(
                Box::new(Loaded::unwatched(catalog)),
                if self.compares { Use::Compare } else { Use::Open },
            ));
            return Then::Close;
        }
        let then = body(ui, height + 40.0, |ui| {
            let then = if self.compares { Then::Stay } else { self.server(ui, scene) };
            self.capture(ui, scene);
            self.problem.iter().for_each(|problem| ui.marked(Mark::Bad, problem));
            then
        });
        footer(ui, "Close", |_| then)
    }

    fn server(&mut self, ui: &mut Ui, scene: &mut Scene<'_>) -> Then {
        ui.heading("List an MCP server's tools");
        ui.quiet(
            "Give the command that starts it, or its address. No tool is called, and nothing typed here is remembered.",
        );
        let field = ui.field(
            &mut self.address,
            "Command or address",
            "npx -y my-server, or https://example.com/mcp",
            f32::INFINITY,
        );
        focus_once(&mut self.has_focused, &field);
        for (name, value) in &mut self.headers {
            ui.horizontal(|ui| {
                ui.field(name, "Header name", "Authorization", 150.0);
                ui.add(
                    TextEdit::singleline(value)
                        .password(true)
                        .hint_text("Value")
                        .desired_width(f32::INFINITY)
                        .margin(egui::Margin::symmetric(9, 5)),
                )
                .accessible_name("Header value");
            });
        }
        let mut then = Then::Stay;
        ui.horizontal(|ui| {
            if ui.primary("List the tools", !self.address.trim().is_empty()).clicked()
                || (field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)))
            {
                let headers: Vec<_> = self
                    .headers
                    .iter()
                    .filter(|(name, _)| !name.is_empty())
                    .map(|(name, value)| format!("{name}: {value}"))
                    .collect();
                match Server::from_address(self.address.trim(), &headers) {
                    Ok(server) => (_, then) = (scene.actions.push(Action::ConnectTo(server)), Then::Close),
                    Err(error) => self.problem = Some(error.cause),
                }
            }
            if ui.button("Add a header").clicked() {
                self.headers.push(Default::default());
            }
        });
        ui.add_space(6.0);
        ui.separator();
        then
    }

    fn capture(&mut self, ui: &mut Ui, scene: &Scene<'_>) {
        ui.heading("Capture what a client sends");
        ui.quiet("toolprism stands in for the provider on this computer. It takes the tools from one request, forwards nothing, and keeps no header or message.");
        if self.listening.is_some() {
            ui.horizontal(|ui| {
                ui.label("Listening. Set your client's base URL to");
                ui.add(
                    egui::Label::new(RichText::new(&self.base_url).monospace().color(colors(ui).accent))
                        .selectable(true),
                );
                if ui.button("Copy").clicked() {
                    ui.copy_text(self.base_url.clone());
                }
            });
        } else if ui.button("Start listening").clicked() {
            match Capture::start(0) {
                Err(error) => self.problem = Some(error.to_string()),
                Ok(capture) => {
                    self.base_url = capture.base_url();
                    self.listening = Some(scene.workers.spawn(move |progress| {
                        let waits = std::iter::repeat(Duration::from_millis(250))
                            .take_while(|_| !progress.cancelled.load(Ordering::Relaxed));
                        waits.filter_map(|wait| capture.wait(wait)).map(|(_, catalog)| catalog).next()
                    }));
                }
            }
        }
    }
}

pub(super) fn servers(ui: &mut Ui, scene: &mut Scene<'_>, servers: &[Server], height: f32) -> Then {
    ui.heading("This is an MCP configuration");
    ui.quiet("None of its servers has been started. Pick one to start it and list its tools.");
    let picked = body(ui, height - 30.0, |ui| {
        let is_picked = |server: &&Server| {
            let clicked = ui.button(format!("Start {}", printable(&server.name))).clicked();
            ui.label(RichText::new(printable(&server.transport.summary())).monospace().color(colors(ui).quiet));
            clicked
        };
        servers.iter().filter(is_picked).collect::<Vec<_>>().first().copied()
    });
    scene.actions.extend(picked.cloned().map(Action::ConnectTo));
    footer(ui, "Cancel", |_| Then::close_if(picked.is_some()))
}
