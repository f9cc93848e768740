//! The order of the modules, checked on the sources. Every path counts, in a `use`, in code, in a macro's arguments or
//! in a unit test, and is followed through re-exports to the file that defines it.
#![allow(clippy::unwrap_used, clippy::panic)]

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use proc_macro2::{Delimiter, TokenStream, TokenTree};

/// A module uses only those before it.
const ORDER: &[&str] = &[
    "text",
    "interrupt",
    "save",
    "shell",
    "json",
    "rule",
    "schema",
    "meaning",
    "target",
    "load",
    "client",
    "convert",
    "restore",
    "diff",
    "locate",
    "report",
    "live",
    "gui",
    "cli",
];

/// Each part of `gui`, and the other parts that it may use.
const WINDOW_PARTS: &[(&str, &[&str])] = &[
    ("mark", &[]),
    ("code", &[]),
    ("launch", &[]),
    ("state", &["mark", "code", "launch"]),
    ("widgets", &["mark", "code"]),
    ("views", &["mark", "code", "state", "widgets"]),
    ("dialogs", &["mark", "code", "state", "widgets"]),
    ("app", &["launch", "state", "widgets", "views", "dialogs"]),
    ("native", &["launch", "state", "app"]),
];

/// Nothing can be drawn without one of these, so `gui::state` names none.
const DRAWING_TYPES: &[&str] = &["Ui", "Painter", "Response"];

/// A path by its segments. A module's own starts below `crate`.
type Segments = Vec<String>;

#[derive(Default)]
struct Module {
    file: String,
    /// What each `use` brings into scope, by its name there.
    imports: BTreeMap<String, Segments>,
    /// Every path that it writes, as written.
    paths: BTreeSet<Segments>,
}

#[derive(Default)]
struct Crate {
    modules: BTreeMap<Segments, Module>,
}

fn is_punct(token: Option<&TokenTree>, character: char) -> bool {
    matches!(token, Some(TokenTree::Punct(punct)) if punct.as_char() == character)
}

fn is_word(token: Option<&TokenTree>, word: &str) -> bool {
    matches!(token, Some(TokenTree::Ident(ident)) if ident == word)
}

/// The path that `tokens` start with.
fn leading_path(tokens: &[TokenTree]) -> Segments {
    let mut path = Vec::new();
    let mut rest = tokens;
    while let Some(TokenTree::Ident(ident)) = rest.first() {
        path.push(ident.to_string());
        if !is_punct(rest.get(1), ':') || !is_punct(rest.get(2), ':') {
            break;
        }
        rest = &rest[3..];
    }
    path
}

impl Module {
    /// Reads `a::{b, c::*, d as e}`.
    fn read_use(&mut self, prefix: &[String], tokens: &[TokenTree]) {
        let mut path = [prefix, &leading_path(tokens)].concat();
        let name = match tokens {
            [] => return,
            [.., TokenTree::Group(group)] => {
                let inner: Vec<_> = group.stream().into_iter().collect();
                for tree in inner.split(|token| is_punct(Some(token), ',')) {
                    self.read_use(&path, tree);
                }
                return;
            }
            [.., keyword, alias] if is_word(Some(keyword), "as") => alias.to_string(),
            [only] if is_word(Some(only), "self") => prefix.last().unwrap().clone(),
            [.., last] => last.to_string(),
        };
        if path.last().is_some_and(|last| last == "self") {
            path.pop();
        }
        self.imports.insert(name, path.clone());
        self.paths.insert(path);
    }
}

impl Crate {
    /// `files` are named from `src`, as in `gui/state/mod.rs`.
    fn new(files: impl IntoIterator<Item = (String, String)>) -> Self {
        let mut sources = Self::default();
        for (file, text) in files {
            let name = file.trim_end_matches(".rs").trim_end_matches("/mod");
            let module = if name == "lib" { Vec::new() } else { name.split('/').map(str::to_owned).collect() };
            sources.read(&file, &module, text.parse().unwrap());
        }
        sources
    }

    fn module(&mut self, file: &str, name: &Segments) -> &mut Module {
        self.modules.entry(name.clone()).or_insert_with(|| Module { file: file.to_owned(), ..Module::default() })
    }

    fn read(&mut self, file: &str, name: &Segments, tokens: TokenStream) {
        self.module(file, name);
        let tokens: Vec<_> = tokens.into_iter().collect();
        let mut rest = &tokens[..];
        while !rest.is_empty() {
            let length = self.read_first(file, name, rest);
            rest = &rest[length..];
        }
    }

    /// Reads what `tokens` start with, and says how many that took.
    fn read_first(&mut self, file: &str, name: &Segments, tokens: &[TokenTree]) -> usize {
        match tokens {
            // `use<'a>` is a bound.
            [first, tree @ ..] if is_word(Some(first), "use") && !is_punct(tree.first(), '<') => {
                let length = tree.iter().position(|token| is_punct(Some(token), ';')).unwrap();
                self.module(file, name).read_use(&[], &tree[..length]);
                length + 1
            }
            [first, TokenTree::Ident(inner), TokenTree::Group(body), ..] if is_word(Some(first), "mod") => {
                self.read(file, &[name.clone(), vec![inner.to_string()]].concat(), body.stream());
                3
            }
            // `pub(in crate::a)` uses nothing.
            [first, TokenTree::Group(group), ..]
                if is_word(Some(first), "pub")
                    && group.delimiter() == Delimiter::Parenthesis
                    && is_word(group.stream().into_iter().next().as_ref(), "in") =>
            {
                2
            }
            [TokenTree::Group(group), ..] => {
                self.read(file, name, group.stream());
                1
            }
            [TokenTree::Ident(_), ..] => {
                let path = leading_path(tokens);
                let module = self.module(file, name);
                let length = path.len() * 3 - 2;
                if path.len() > 1 {
                    module.paths.insert(path);
                }
                length
            }
            _ => 1,
        }
    }

    /// The module that defines what `path` names in `from`; `None` for a local name or another crate's.
    fn resolve(&self, from: &Segments, path: &[String]) -> Option<Segments> {
        let mut module = from.clone();
        for (position, segment) in path.iter().enumerate() {
            let child = [module.clone(), vec![segment.clone()]].concat();
            if segment == "crate" {
                module.clear();
            } else if segment == "super" {
                module.pop();
            } else if self.modules.contains_key(&child) {
                module = child;
            } else if let Some(import) = self.modules[&module].imports.get(segment)
                && import[0] != *segment
            {
                return self.resolve(&module, &[import, &path[position + 1..]].concat());
            } else if segment != "self" {
                return if position == 0 { None } else { Some(module) };
            }
        }
        Some(module)
    }

    fn faults(&self) -> Vec<String> {
        let mut faults = Vec::new();
        let mut window_files = BTreeMap::<&str, BTreeSet<&str>>::new();
        for (name, module) in &self.modules {
            let file = module.file.as_str();
            for fault in own_faults(name, module) {
                faults.push(format!("{file}: {fault}"));
            }
            for path in &module.paths {
                let Some(used) = self.resolve(name, path) else { continue };
                if !may_use(name, &used) {
                    faults.push(format!("{file}: may not use `{}`", path.join("::")));
                }
                let used_file = self.modules[&used].file.as_str();
                if file.starts_with("gui/") && used_file != file {
                    window_files.entry(file).or_default().insert(used_file);
                }
            }
        }
        for file in window_files.keys() {
            if leads_to_itself(&window_files, file) {
                faults.push(format!("{file}: is in a circle of files"));
            }
        }
        faults
    }
}

fn own_faults(name: &Segments, module: &Module) -> Vec<String> {
    let mut faults = Vec::new();
    match &name[..] {
        [] if module.imports.contains_key("*") => faults.push("a glob hides what it exports".into()),
        [top] if rank(top).is_none() => faults.push("is not in `ORDER`".into()),
        [top, part] if top == "gui" && usable_parts(part).is_none() => faults.push("is not in `WINDOW_PARTS`".into()),
        _ => {}
    }
    if module.file.starts_with("gui/state/") {
        for word in DRAWING_TYPES {
            if module.paths.iter().any(|path| path[0] == "egui" && path.iter().any(|segment| segment == word)) {
                faults.push(format!("draws, with `{word}`"));
            }
        }
    }
    faults
}

fn rank(module: &str) -> Option<usize> {
    ORDER.iter().position(|known| *known == module)
}

fn usable_parts(part: &str) -> Option<&'static [&'static str]> {
    WINDOW_PARTS.iter().find(|(name, _)| *name == part).map(|(_, usable)| *usable)
}

fn may_use(user: &[String], used: &[String]) -> bool {
    match (user, used) {
        ([], _) => true,
        // The root stands for every module, as in `use crate::*`.
        (_, []) => false,
        ([own, ..], [other, ..]) if own != other => rank(other) < rank(own),
        ([top, own, ..], [_, other, ..]) if top == "gui" && own != other => {
            usable_parts(own).is_some_and(|usable| usable.contains(&other.as_str()))
        }
        _ => true,
    }
}

fn leads_to_itself(uses: &BTreeMap<&str, BTreeSet<&str>>, start: &str) -> bool {
    let mut reached = BTreeSet::new();
    let mut open = vec![start];
    while let Some(file) = open.pop() {
        for used in uses.get(file).into_iter().flatten() {
            if reached.insert(*used) {
                open.push(used);
            }
        }
    }
    reached.contains(start)
}

#[test]
fn every_module_uses_only_those_before_it() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut files = Vec::new();
    for entry in walkdir::WalkDir::new(&root) {
        let path = entry.unwrap().into_path();
        let name = path.strip_prefix(&root).unwrap().to_string_lossy().replace('\\', "/");
        // `main.rs` is a crate of its own.
        if name.ends_with(".rs") && name != "main.rs" {
            files.push((name, std::fs::read_to_string(&path).unwrap()));
        }
    }
    let sources = Crate::new(files);
    let tool = sources.resolve(&Vec::new(), &["Tool".to_owned()]).unwrap();
    assert_eq!(tool[0], "load", "the sources were not understood");
    let faults = sources.faults();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// The faults of a small, well ordered crate once `file` holds `text`.
fn faults_with(file: &str, text: &str) -> Vec<String> {
    let mut files = BTreeMap::from([
        ("lib.rs", "pub use report::{Matrix, Matrix as Grid};"),
        ("json/mod.rs", "pub struct Json;"),
        ("json/parse.rs", "use super::Json;"),
        ("report/mod.rs", "pub use self::matrix::Matrix;"),
        ("report/matrix.rs", "use crate::json::Json; pub struct Matrix;"),
        ("gui/mod.rs", ""),
        ("gui/state/mod.rs", "use self::jobs::Task; pub struct State;"),
        ("gui/state/jobs.rs", "pub struct Task;"),
        ("gui/widgets/mod.rs", ""),
        ("gui/views/mod.rs", "use super::state::State;"),
        ("gui/dialogs/mod.rs", "use crate::gui::widgets;"),
    ]);
    files.insert(file, text);
    Crate::new(files.into_iter().map(|(file, text)| (file.to_owned(), text.to_owned()))).faults()
}

#[test]
fn an_import_is_found_however_it_is_written() {
    for text in [
        "use crate::report::Matrix;",
        "use crate::{json::Json, report::{self as r}};",
        "use crate::report::*;",
        "use crate::*;",
        "use crate::Matrix;",
        "use crate::Grid;",
        "use super::super::report;",
        "fn f() { use crate::report; }",
        "fn f(x: Vec<crate::report::Matrix>) {}",
        "fn f() { println!(\"{}\", crate::Matrix::new()); }",
        "macro_rules! m { () => { $crate::report::f() } }",
        "mod tests { use super::super::super::Matrix; }",
    ] {
        let faults = faults_with("json/parse.rs", text);
        assert!(matches!(&faults[..], [only] if only.starts_with("json/parse.rs: may not use")), "{text}: {faults:?}");
    }
}

#[test]
fn comments_strings_and_other_crates_are_no_imports() {
    let text = "/// [`crate::report`]\nuse other::report::Matrix; const A: &str = \"crate::report\"; // crate::Matrix";
    assert_eq!(faults_with("json/parse.rs", text), Vec::<String>::new());
}

#[test]
fn each_rule_of_the_window_is_kept() {
    for (file, text, fault) in [
        ("gui/state/jobs.rs", "use crate::gui::views;", "may not use"),
        ("gui/state/jobs.rs", "use crate::gui; fn f() { gui::dialogs::show() }", "may not use"),
        ("gui/state/jobs.rs", "fn f(ui: &mut egui::Ui) {}", "draws"),
        ("gui/state/jobs.rs", "use super::State;", "circle"),
        ("gui/widgets/mod.rs", "use super::state::State;", "may not use"),
        ("gui/widgets/mod.rs", "use super::views;", "may not use"),
        ("gui/other.rs", "", "WINDOW_PARTS"),
        ("other.rs", "", "ORDER"),
    ] {
        let faults = faults_with(file, text);
        assert!(faults.iter().any(|found| found.starts_with(file) && found.contains(fault)), "{text}: {faults:?}");
    }
}
