//! Times layout and tessellation of the window, without a display: `cargo bench --bench window`.
#![allow(clippy::unwrap_used, clippy::print_stdout)]

mod inputs;

use std::time::{Duration, Instant};

use egui::{Context, Event, Key, Modifiers, MouseWheelUnit, Pos2, RawInput, Rect, Shape, TouchPhase, pos2, vec2};
use toolprism::gui::{App, Launch};

const FRAME: Duration = Duration::from_micros(16_667);

struct Window {
    context: Context,
    app: App,
    /// The text of the last frame that lay right of the input pane.
    output: String,
}

impl Window {
    fn open(path: &std::path::Path) -> Self {
        let context = Context::default();
        Self {
            app: App::new(&context, Launch { files: vec![path.to_owned()], ..Launch::default() }),
            context,
            output: String::new(),
        }
    }

    /// Milliseconds for one frame.
    fn frame(&mut self, events: Vec<Event>) -> f64 {
        let (input, start) = (
            RawInput {
                screen_rect: Some(Rect::from_min_size(Pos2::ZERO, vec2(1440.0, 900.0))),
                events,
                ..RawInput::default()
            },
            Instant::now(),
        );
        let mut output = self.context.run_ui(input, |ui| self.app.frame(ui));
        output.textures_delta.clear();
        let text = |shape: &egui::epaint::ClippedShape| {
            if let Shape::Text(text) = &shape.shape {
                (text.pos.x > 640.0).then(|| text.galley.text().to_owned())
            } else {
                None
            }
        };
        self.output = output.shapes.iter().filter_map(text).collect();
        std::hint::black_box(self.context.tessellate(output.shapes, output.pixels_per_point));
        start.elapsed().as_secs_f64() * 1e3
    }

    fn settle(&mut self) {
        let mut quiet = 0;
        while quiet < 5 {
            self.frame(Vec::new());
            quiet = if self.app.is_busy() { 0 } else { quiet + 1 };
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) -> f64 {
        self.frame(
            [true, false]
                .map(|pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers })
                .into(),
        )
    }

    /// The median frame, with the wheel turning a page each time over `place`.
    fn median(&mut self, place: Option<Pos2>) -> f64 {
        let wheel = |n: i32| Event::MouseWheel {
            unit: MouseWheelUnit::Point,
            delta: vec2(0.0, if n % 60 < 50 { -450.0 } else { 450.0 }),
            phase: TouchPhase::Move,
            source: egui::MouseWheelSource::Wheel,
            modifiers: Modifiers::NONE,
        };
        let mut times: Vec<_> = (0..120)
            .map(|n| self.frame(place.map_or(Vec::new(), |place| vec![Event::PointerMoved(place), wheel(n)])))
            .collect();
        times.sort_by(f64::total_cmp);
        times[times.len() / 2]
    }
}

fn main() {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str, text: String| {
        Some(folder.path().join(name)).inspect(|path| std::fs::write(path, text).unwrap()).unwrap()
    };
    let files = [
        ("the tour", file("tour.json", include_str!("../samples/tour.json").into())),
        ("10,000 tools", file("many.json", format!("{:#}", inputs::tools(10_000)))),
        ("100,000 lines", file("long.json", format!("{:#}", inputs::properties(13_100)))),
    ];
    let columns = ["Inspect", "tools ↓", "input ↓", "changes ↓", "Overview", "↓", "Compare", "↓", "switch", "export"];
    println!("{:16}{}", "ms a frame", columns.map(|column| format!("{column:>10}")).concat());
    for (name, path) in &files {
        let mut window = Window::open(path);
        window.settle();
        let mut times: Vec<_> = [None, Some(pos2(100.0, 400.0)), Some(pos2(400.0, 400.0)), Some(pos2(1200.0, 400.0))]
            .map(|place| window.median(place))
            .into();
        let mut slowest_switch = 0.0_f64;
        for key in [Key::Num1, Key::Num3] {
            slowest_switch = slowest_switch.max(window.press(Modifiers::COMMAND, key));
            window.settle();
            times.extend([window.median(None), window.median(Some(pos2(700.0, 200.0)))]);
        }
        window.press(Modifiers::COMMAND, Key::E);
        window.settle();
        times.extend([slowest_switch, window.median(None)]);
        println!("{name:16}{}", times.iter().map(|time| format!("{time:10.2}")).collect::<String>());
    }

    let mut window = Window::open(&file("edit.json", format!("{:#}", inputs::properties(131))));
    window.settle();
    window.press(Modifiers::NONE, Key::F2);
    window.settle();
    [Key::ArrowDown, Key::End].into_iter().for_each(|key| _ = window.press(Modifiers::NONE, key));
    let (mut frames, mut slowest) = (Vec::new(), 0.0_f64);
    for n in 0..10 {
        let (mut events, mut count) = (vec![Event::Text(format!("\"title\": \"typed {n}\","))], 0);
        while !window.output.contains(&format!("typed {n}")) && count < 100 {
            let start = Instant::now();
            slowest = slowest.max(window.frame(std::mem::take(&mut events)));
            std::thread::sleep(FRAME.saturating_sub(start.elapsed()));
            count += 1;
        }
        frames.push(count);
    }
    println!(
        "\nframes at 60 Hz from an edit in 1,000 lines to its output, the edit's own included: {frames:?}; slowest {slowest:.1} ms"
    );
}
