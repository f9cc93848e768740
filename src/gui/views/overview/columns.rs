//! The table's columns: their widths, their headings in two tiers, and the rules between their groups.

use std::ops::Range;

use egui::{Align, Align2, Color32, Rangef, Rect, Response, Role, Sense, Stroke, Ui, WidgetInfo, pos2, vec2};

use crate::Target;
use crate::gui::state::filter::Order;
use crate::gui::state::overview::digest::Digest;
use crate::gui::state::overview::{Mode, Overview, Page};
use crate::gui::widgets::controls::Tip;
use crate::gui::widgets::paint;
use crate::gui::widgets::text::{append, plain};
use crate::gui::widgets::theme::{self, GAP, colors};
use crate::text::{capitalized, grouped, printable};

const GROUPS_HEIGHT: f32 = 32.0;
const TITLES_HEIGHT: f32 = 44.0;
pub const HEADINGS_HEIGHT: f32 = GROUPS_HEIGHT + TITLES_HEIGHT;
/// Below this a title no longer fits on two lines, and the table scrolls sideways.
const LEAST_TARGET_WIDTH: f32 = 60.0;
/// The longest pill fits with room to spare.
const ROOMY_TARGET_WIDTH: f32 = 100.0;
const LEAST_NAME_WIDTH: f32 = 150.0;
/// A name's indent under its server, and its margins.
const NAME_PADDING: f32 = 40.0;

#[derive(Clone, Copy)]
pub struct Widths {
    pub name: f32,
    pub target: f32,
    pub tokens: f32,
    targets: usize,
}

impl Widths {
    /// Long names get what the targets can spare, and at least a sixth of the room.
    pub fn sharing(room: f32, targets: usize, longest_name: usize) -> Self {
        let wanted = NAME_PADDING + theme::CODE_CHARACTER * longest_name as f32;
        let tokens = (room * 0.06).clamp(LEAST_TARGET_WIDTH, 2.0 * LEAST_TARGET_WIDTH);
        let spare = room - tokens - ROOMY_TARGET_WIDTH * targets as f32;
        let name = wanted.min(spare.max(room / 5.6)).max(LEAST_NAME_WIDTH).max(room * 0.118);
        // Whole points, so that rounding never makes the table scroll.
        let (name, target) = (name.floor(), ((room - name - tokens) / targets as f32).floor().max(LEAST_TARGET_WIDTH));
        let rest = (room - name - target * targets as f32).floor();
        Self { name, target, tokens: rest.max(LEAST_TARGET_WIDTH), targets }
    }

    /// Where the target column at `position` starts.
    fn edge(self, position: usize) -> f32 {
        self.name + self.target * position as f32
    }

    pub fn whole(self) -> f32 {
        self.edge(self.targets) + self.tokens
    }
}

pub fn headings(ui: &mut Ui, page: &Page, widths: Widths, order: &mut Order, overview: &mut Overview) {
    let Digest { survey, columns, clients, over_limit, noun, .. } = &*page.digest;
    let (whole, _) = ui.allocate_exact_size(vec2(widths.whole(), HEADINGS_HEIGHT), Sense::hover());
    let (upper, lower) = whole.split_top_bottom_at_y(whole.top() + GROUPS_HEIGHT);
    let across = |tier: Rect, targets: Range<usize>| {
        tier.with_min_x(whole.left() + widths.edge(targets.start)).with_max_x(whole.left() + widths.edge(targets.end))
    };
    for (title, targets) in [("Through a client", 0..*clients), ("Straight to a provider", *clients..columns.len())] {
        if !targets.is_empty() {
            let place = across(upper, targets);
            paint::centered(ui, place, plain(title, theme::strong(13.0), colors(ui).text));
            paint::rule_under(ui, place);
        }
    }
    name_heading(ui, lower.with_max_x(whole.left() + widths.name), noun, order);
    for (position, column) in columns.iter().enumerate() {
        target_heading(
            ui,
            across(lower, position..position + 1),
            survey.target(*column),
            over_limit.contains(column),
            order,
        );
    }
    tokens_heading(ui, lower.with_min_x(whole.left() + widths.edge(columns.len())), page, overview);
    paint::rule_under(ui, whole);
}

/// The rules beside the clients and the providers, over these heights.
pub fn group_rules(ui: &Ui, left: f32, heights: Rangef, widths: Widths, digest: &Digest) {
    for position in [0, digest.clients, digest.columns.len()] {
        ui.painter().vline(left + widths.edge(position), heights, colors(ui).rule());
    }
}

/// A heading that switches something. Gives its colour too, where that is not the usual one.
fn switch(ui: &Ui, place: Rect, name: &str, is_on: bool) -> (Response, Option<Color32>) {
    let response = ui.interact(place, ui.scope_id().with(name), Sense::click());
    response.widget_info(|| WidgetInfo::selected(Role::ColumnHeader, true, is_on, name));
    paint::background(ui, &response, false);
    let color = (is_on || response.has_focus()).then_some(colors(ui).accent);
    (response, color)
}

/// A click sorts by this column, and another goes back to the worst first.
fn sort_on_click(response: &Response, own: Order, order: &mut Order) {
    if response.clicked() {
        *order = if *order == own { Order::Worst } else { own };
    }
}

fn name_heading(ui: &Ui, place: Rect, noun: &str, order: &mut Order) {
    let (response, color) = switch(ui, place, "Sort by name", *order == Order::Name);
    let job = plain(&capitalized(noun), theme::body(), color.unwrap_or(colors(ui).quiet));
    paint::aligned(ui, paint::after(place, GAP), Align2::LEFT_CENTER, job);
    sort_on_click(&response.on_hover_text("Sort by name"), Order::Name, order);
}

fn target_heading(ui: &Ui, place: Rect, target: &Target, is_over_limit: bool, order: &mut Order) {
    let own = Order::WorstOn(target.clone());
    let (response, color) = switch(ui, place, &format!("Sort by {}", target.title()), *order == own);
    let color = color.unwrap_or(if is_over_limit { colors(ui).bad } else { colors(ui).text });
    if is_over_limit {
        ui.painter().hline(place.x_range().shrink(4.0), place.bottom() - 2.0, Stroke::new(2.0, colors(ui).bad));
    }
    // A client with several providers has this one's name under its own.
    match target.route().filter(|route| route.client != target.title()) {
        Some(route) => title(ui, place, &route.client, color, Some(target.provider_title())),
        None => title(ui, place, target.title(), color, None),
    }
    let limit = if is_over_limit { "The tools together pass one of its limits.\n" } else { "" };
    sort_on_click(
        &response.tip(|| format!("{limit}{}\nA click sorts by it, the worst first.", target.about())),
        own,
        order,
    );
}

fn tokens_heading(ui: &Ui, place: Rect, page: &Page, overview: &mut Overview) {
    let (response, color) = switch(ui, place, "Show the sizes", overview.mode == Mode::Sizes);
    let total = page.sizes.as_ref().and_then(|sizes| sizes.as_written.total.tokens).map(grouped);
    title(ui, place, "Tokens", color.unwrap_or(colors(ui).quiet), total.as_deref());
    if response.on_hover_text("An estimate, as written. A click shows the size on each target.").clicked() {
        overview.toggle(Mode::Sizes);
    }
}

/// Two lines at most.
fn title(ui: &Ui, place: Rect, text: &str, color: Color32, under: Option<&str>) {
    let font = if place.width() < ROOMY_TARGET_WIDTH * 0.9 { theme::small() } else { theme::body() };
    let mut job = plain(text, font.clone(), color);
    if let Some(under) = under {
        append(&mut job, &format!("\n{}", printable(under)), font, colors(ui).quiet);
    }
    job.wrap.max_width = place.width() - 4.0;
    job.wrap.max_rows = 2;
    job.halign = Align::Center;
    let galley = ui.painter().layout_job(job);
    ui.painter().galley(pos2(place.center().x, place.center().y - galley.size().y / 2.0), galley, color);
}
