//! Every colour, font and size, named by purpose.

use std::sync::Arc;

use egui::style::WidgetVisuals;
use egui::{
    Color32, CornerRadius, FontData, FontDefinitions, FontFamily, FontId, Stroke, Style, TextStyle, Theme, Ui, Visuals,
    vec2,
};

use crate::diff::Tone;
use crate::gui::mark::Sign;

pub const CODE_ROW: f32 = 20.0;
pub const DIFF_ROW: f32 = 22.0;
pub const LIST_ROW: f32 = 28.0;
/// One level of a tree.
pub const INDENT: f32 = 14.0;
/// One character of [`code`].
pub const CODE_CHARACTER: f32 = 7.55;
pub const GAP: f32 = 12.0;
pub const RADIUS: u8 = 6;

pub struct Colors {
    pub canvas: Color32,
    pub panel: Color32,
    pub line: Color32,
    pub hover: Color32,
    pub selected: Color32,
    pub text: Color32,
    pub quiet: Color32,
    pub accent: Color32,
    pub on_accent: Color32,
    pub good: Color32,
    pub changed: Color32,
    pub bad: Color32,
    pub key: Color32,
    pub string: Color32,
    pub literal: Color32,
    /// Stands for `changed` in a background. As text on white, that has to be so dark that its tint would be brown.
    changed_tint: Color32,
    /// How much of its colour a changed word's background has.
    emphasis: f32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

const DARK: Colors = Colors {
    canvas: rgb(0x15171b),
    panel: rgb(0x1b1e25),
    line: rgb(0x2d323c),
    hover: rgb(0x242932),
    selected: rgb(0x27344a),
    text: rgb(0xe4e7ec),
    quiet: rgb(0x929caf),
    accent: rgb(0x6ea8fe),
    on_accent: rgb(0x0c1626),
    good: rgb(0x55c48a),
    changed: rgb(0xe6b450),
    bad: rgb(0xf0717a),
    key: rgb(0x9cc3ff),
    string: rgb(0xb1dc9b),
    literal: rgb(0xe9b98e),
    changed_tint: rgb(0xe6b450),
    emphasis: 0.4,
};

const LIGHT: Colors = Colors {
    canvas: rgb(0xffffff),
    panel: rgb(0xf5f6f8),
    line: rgb(0xdadee5),
    hover: rgb(0xeceff3),
    selected: rgb(0xd8e4f9),
    text: rgb(0x1b2130),
    quiet: rgb(0x5b6678),
    accent: rgb(0x2563d9),
    on_accent: rgb(0xffffff),
    good: rgb(0x157f4a),
    changed: rgb(0x945c00),
    bad: rgb(0xc22a3a),
    key: rgb(0x1c4fae),
    string: rgb(0x2a6e1f),
    literal: rgb(0xa2480d),
    changed_tint: rgb(0xf0a500),
    emphasis: 0.3,
};

pub fn colors(ui: &Ui) -> &'static Colors {
    if ui.visuals().dark_mode { &DARK } else { &LIGHT }
}

impl Colors {
    pub fn tone(&self, tone: Tone) -> Color32 {
        match tone {
            Tone::Rewritten => self.accent,
            Tone::Warned => self.quiet,
            Tone::Changed => self.changed,
            Tone::Stripped | Tone::Rejected => self.bad,
        }
    }

    pub fn mark(&self, sign: Sign) -> Color32 {
        match sign {
            Sign::Unknown => self.quiet,
            Sign::Good | Sign::AtRisk => self.good,
            Sign::Converts => self.accent,
            Sign::Changed => self.changed,
            Sign::Bad => self.bad,
        }
    }

    /// The stroke of rules and borders.
    pub fn rule(&self) -> Stroke {
        Stroke::new(1.0, self.line)
    }

    pub fn line_number(&self) -> Color32 {
        self.quiet.gamma_multiply(0.75)
    }

    /// The background of a row, cell or chip.
    pub fn fill(&self, is_selected: bool, is_hovered: bool) -> Color32 {
        match (is_selected, is_hovered) {
            (true, _) => self.selected,
            (_, true) => self.hover,
            _ => Color32::TRANSPARENT,
        }
    }

    /// The background of a changed word, which stands out from its line's [wash](Self::wash).
    pub fn emphasis(&self, color: Color32) -> Color32 {
        self.tint(color, self.emphasis)
    }

    /// A background that only hints at `color`.
    pub fn wash(&self, color: Color32) -> Color32 {
        self.tint(color, 0.15)
    }

    fn tint(&self, color: Color32, strength: f32) -> Color32 {
        self.canvas.lerp_to_gamma(if color == self.changed { self.changed_tint } else { color }, strength)
    }
}

pub fn body() -> FontId {
    FontId::proportional(13.0)
}

pub fn small() -> FontId {
    FontId::proportional(11.5)
}

pub fn strong(size: f32) -> FontId {
    FontId::new(size, strong_family())
}

fn strong_family() -> FontFamily {
    FontFamily::Name("strong".into())
}

/// The headings and totals of a table.
pub fn caption() -> FontId {
    FontId::proportional(12.0)
}

pub fn code() -> FontId {
    FontId::monospace(12.5)
}

pub fn install(context: &egui::Context) {
    context.set_fonts(fonts());
    for (theme, colors) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        let mut style = Style::clone(&context.style_of(theme));
        set_sizes(&mut style);
        set_colors(&mut style.visuals, colors);
        context.set_style_of(theme, style);
    }
}

/// What none of them has, such as Chinese or emoji, comes from the system's fonts.
fn fonts() -> FontDefinitions {
    let files: [(&str, &[u8]); 3] = [
        ("Inter", include_bytes!("../../../assets/fonts/Inter-Regular.otf")),
        ("Inter SemiBold", include_bytes!("../../../assets/fonts/Inter-SemiBold.otf")),
        ("Hack", epaint_default_fonts::HACK_REGULAR),
    ];
    let families = [
        (FontFamily::Proportional, ["Inter", "Hack"]),
        (strong_family(), ["Inter SemiBold", "Hack"]),
        (FontFamily::Monospace, ["Hack", "Inter"]),
    ];
    let mut fonts = FontDefinitions::empty();
    for (name, file) in files {
        fonts.font_data.insert(name.to_owned(), Arc::new(FontData::from_static(file)));
    }
    for (family, names) in families {
        fonts.families.insert(family, names.map(str::to_owned).into());
    }
    fonts
}

fn set_sizes(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Body, body()),
        (TextStyle::Button, body()),
        (TextStyle::Small, small()),
        (TextStyle::Monospace, code()),
        (TextStyle::Heading, strong(16.0)),
    ]);
    style.spacing.item_spacing = vec2(8.0, 6.0);
    style.spacing.button_padding = vec2(10.0, 5.0);
    style.spacing.interact_size.y = 26.0;
    style.interaction.selectable_labels = false;
    // Bars that show at rest, so that what lies beyond an edge is not overlooked.
    style.spacing.scroll.dormant_handle_opacity = 0.35;
    style.spacing.scroll.floating_width = 4.0;
}

fn set_colors(visuals: &mut Visuals, colors: &Colors) {
    visuals.panel_fill = colors.canvas;
    visuals.window_fill = colors.panel;
    visuals.extreme_bg_color = colors.canvas;
    visuals.weak_text_color = Some(colors.quiet);
    visuals.hyperlink_color = colors.accent;
    visuals.selection.bg_fill = colors.selected;
    visuals.selection.stroke = Stroke::new(1.0, colors.accent);
    visuals.window_stroke = colors.rule();
    visuals.window_corner_radius = CornerRadius::same(10);
    // A blinking cursor would keep an idle window drawing.
    visuals.text_cursor.blink = false;

    let set = |widget: &mut WidgetVisuals, fill, outline| {
        widget.weak_bg_fill = fill;
        widget.bg_fill = fill;
        widget.bg_stroke = Stroke::new(1.0, outline);
        widget.fg_stroke = Stroke::new(1.5, colors.text);
        widget.corner_radius = CornerRadius::same(RADIUS);
        widget.expansion = 0.0;
    };
    let widgets = &mut visuals.widgets;
    set(&mut widgets.noninteractive, colors.panel, colors.line);
    set(&mut widgets.inactive, colors.line, colors.line);
    set(&mut widgets.hovered, colors.hover, colors.quiet);
    set(&mut widgets.active, colors.selected, colors.accent);
    set(&mut widgets.open, colors.hover, colors.quiet);
    // At rest a button is only an outline, while a checkbox keeps its fill.
    widgets.inactive.weak_bg_fill = Color32::TRANSPARENT;
}
