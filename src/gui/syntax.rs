//! JSON colours by syntect, one line at a time, so that only what is on screen is ever parsed.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::LazyLock;

use egui::TextFormat;
use egui::text::LayoutJob;
use rustc_hash::FxHashMap;
use syntect::easy::ScopeRangeIterator;
use syntect::parsing::{ParseState, Scope, ScopeStack, SyntaxSet};

use super::theme::{self, Colors};

const MOST_CACHED_LINES: usize = 8192;
const MOST_COLOURED_BYTES: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Key,
    String,
    Literal,
    Plain,
}

/// Where each token ends.
type Tokens = Rc<[(usize, Token)]>;

static SYNTAXES: LazyLock<SyntaxSet> = LazyLock::new(SyntaxSet::load_defaults_nonewlines);

thread_local! {
    static CACHE: RefCell<FxHashMap<String, Tokens>> = RefCell::default();
}

/// Loads and compiles the grammar, which is too slow for a frame.
pub fn warm_up() {
    tokens(r#""a": [{"b": "c\n", "d": -1.5, "e": true}, null],"#);
}

fn tokens(line: &str) -> Option<Tokens> {
    let changes = ParseState::new(SYNTAXES.find_syntax_by_extension("json")?).parse_line(line, &SYNTAXES).ok()?;
    let (string, constant) = (Scope::new("string").ok()?, Scope::new("constant").ok()?);
    let (mut scopes, mut tokens) = (ScopeStack::new(), Vec::<(usize, Token)>::new());
    for (range, change) in ScopeRangeIterator::new(&changes, line) {
        scopes.apply(change).ok()?;
        let within = |outer: Scope| scopes.as_slice().iter().any(|scope| outer.is_prefix_of(*scope));
        let token = if within(string) {
            Token::String
        } else if within(constant) {
            Token::Literal
        } else {
            Token::Plain
        };
        match tokens.last_mut() {
            _ if range.is_empty() => {}
            Some(last) if last.1 == token => last.0 = range.end,
            _ => tokens.push((range.end, token)),
        }
    }
    // A line on its own has no object around it, so the grammar cannot tell a key from a string.
    tokens
        .iter_mut()
        .filter(|(end, token)| *token == Token::String && line[*end..].trim_start().starts_with(':'))
        .for_each(|key| key.1 = Token::Key);
    Some(tokens.into())
}

/// Adds one line of JSON to `job`.
pub fn append(job: &mut LayoutJob, line: &str, colors: &Colors) {
    let format = |color| TextFormat::simple(theme::code(), color);
    let content = line.trim_start();
    let known = CACHE.with_borrow_mut(|cache| {
        if cache.len() > MOST_CACHED_LINES {
            cache.clear();
        }
        if !cache.contains_key(content) && content.len() <= MOST_COLOURED_BYTES {
            cache.insert(content.to_owned(), tokens(content)?);
        }
        cache.get(content).cloned()
    });
    let (indent, mut start) = (line.len() - content.len(), 0);
    for &(end, token) in known.iter().flat_map(|tokens| tokens.iter()) {
        job.append(
            &line[start..indent + end],
            0.0,
            format([colors.key, colors.string, colors.literal, colors.text][token as usize]),
        );
        start = indent + end;
    }
    if start < line.len() {
        job.append(&line[start..], 0.0, format(colors.text));
    }
}

/// JSON text of a few lines, wrapped.
pub fn block(text: &str, colors: &Colors) -> LayoutJob {
    let mut job = LayoutJob::default();
    text.split_inclusive('\n').for_each(|line| append(&mut job, line, colors));
    job
}
