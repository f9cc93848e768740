//! The state of one attempt at converting one tool for one target. The rules are its methods.

use bumpalo::Bump;
use rustc_hash::FxHashSet;

use super::budget::Budget;
use super::rules::relocate::Homes;
use super::rules::risks::{AT_RISK, NOT_ENFORCED};
use super::{Effect, Note, Options, Rule};
use crate::json::{Json, Keyword, Keywords, Kind, Member, Origin};
use crate::schema::{Evaluator, Node, References, Types};
use crate::target::{AsIs, Basis, Profile, Shape, Standing};

pub(crate) struct Pass<'a> {
    pub arena: &'a Bump,
    pub profile: &'a Profile,
    pub options: &'a Options,
    pub references: References<'a>,
    pub notes: Vec<Note<'a>>,
    /// Outlives notes that are taken back: what was risky as written stays so.
    pub as_is: AsIs,
    /// Counts changes to what a subschema takes, the ones that verdicts ignore included.
    pub changes_of_meaning: usize,
    pub budget: Budget,
    pub homes: Homes<'a>,
    /// Reference targets that this target's rules change the meaning of; worked out on first need.
    pub changed_targets: Option<FxHashSet<Origin>>,
    /// Every keyword that the input uses.
    pub uses: Keywords,
    pub is_protobuf: bool,
    /// Whether new types are written in upper case, like the input's.
    pub upper_case: bool,
    /// Whether the ways out in `options` apply. They do only after a rejection.
    pub ways_out: bool,
    pub enum_values: usize,
}

/// A point that notes can be taken back to.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    notes: usize,
    changes_of_meaning: usize,
}

impl<'a> Pass<'a> {
    pub fn new(arena: &'a Bump, profile: &'a Profile, options: &'a Options) -> Self {
        Self {
            arena,
            profile,
            options,
            references: References::default(),
            notes: Vec::new(),
            as_is: AsIs::Accepted,
            changes_of_meaning: 0,
            budget: Budget::default(),
            homes: Homes::default(),
            changed_targets: None,
            uses: Keywords::default(),
            is_protobuf: false,
            upper_case: false,
            ways_out: false,
            enum_values: 0,
        }
    }

    pub fn note(&mut self, rule: &'static Rule, at: Origin, effect: Effect, basis: &'a Basis, detail: &'a str) {
        self.push_note(Note { rule, at, effect, basis, detail, chain: &[] });
    }

    /// A note on one keyword.
    pub fn note_on(&mut self, rule: &'static Rule, member: Member<'a>, effect: Effect, basis: &'a Basis) {
        self.note(rule, member.at, effect, basis, member.key);
    }

    pub fn push_note(&mut self, note: Note<'a>) {
        self.as_is = self.as_is.max(note.basis.standing.as_is());
        self.changes_of_meaning += usize::from(note.effect != Effect::None);
        self.notes.push(Note { at: note.at.input(), ..note });
    }

    /// Whether what `basis` is about has to change.
    pub fn must_change(&self, basis: &Basis) -> bool {
        basis.standing >= Standing::Precaution || (basis.standing == Standing::AtRisk && self.options.cautious)
    }

    pub fn bars(&self, shape: Shape) -> bool {
        self.must_change(self.profile.shape(shape))
    }

    pub fn bars_keyword(&self, keyword: Keyword) -> bool {
        self.must_change(self.profile.keyword(keyword))
    }

    /// Gives `basis` back where the thing at `at` has to change; otherwise warns about it if there is cause.
    pub fn objection(&mut self, basis: &'a Basis, at: Origin, detail: &'a str) -> Option<&'a Basis> {
        if self.must_change(basis) {
            return Some(basis);
        }
        self.warn(basis, at, detail);
        None
    }

    pub fn objects_to(&mut self, shape: Shape, at: Origin) -> Option<&'a Basis> {
        self.objection(self.profile.shape(shape), at, "")
    }

    pub fn objects_to_keyword(&mut self, member: Member<'a>) -> Option<&'a Basis> {
        self.objection(self.profile.keyword(member.keyword), member.at, member.key)
    }

    pub fn warn(&mut self, basis: &'a Basis, at: Origin, detail: &'a str) {
        match basis.standing {
            Standing::Accepted => {}
            Standing::Unenforced => self.note(&NOT_ENFORCED, at, Effect::None, basis, detail),
            _ => self.note(&AT_RISK, at, Effect::None, basis, detail),
        }
    }

    pub fn mark(&self) -> Mark {
        Mark { notes: self.notes.len(), changes_of_meaning: self.changes_of_meaning }
    }

    pub fn notes_since(&mut self, mark: Mark) -> &mut [Note<'a>] {
        &mut self.notes[mark.notes..]
    }

    pub fn meaning_changed_since(&self, mark: Mark) -> bool {
        self.changes_of_meaning > mark.changes_of_meaning
    }

    pub fn take_back(&mut self, mark: Mark) {
        self.notes.truncate(mark.notes);
        self.changes_of_meaning = mark.changes_of_meaning;
    }

    pub fn is_rejected(&self) -> bool {
        self.notes.iter().any(|note| note.effect == Effect::Rejected)
    }

    pub fn evaluator(&self) -> Evaluator<'_, 'a> {
        Evaluator::new(&self.references)
    }

    pub fn node(&self, schema: Json<'a>) -> Node<'a> {
        Node::new(self.arena, schema)
    }

    pub fn text(&self, text: &str) -> &'a str {
        self.arena.alloc_str(text)
    }

    pub fn array(&self, items: &[Json<'a>], from: Origin) -> Json<'a> {
        Kind::array(self.arena, items).made(from)
    }

    /// A schema of one keyword.
    pub fn schema(&self, keyword: Keyword, value: Json<'a>) -> Json<'a> {
        Node::empty(self.arena, value.at).with(keyword, value).json()
    }

    /// The value of a `type` keyword.
    pub fn type_names(&self, types: Types, from: Origin) -> Json<'a> {
        let names: Vec<_> = types.each().map(|one| Kind::String(one.name(self.upper_case)).made(from)).collect();
        if let [only] = names[..] { only } else { self.array(&names, from) }
    }

    pub fn typed(&self, types: Types, from: Origin) -> Json<'a> {
        self.schema(Keyword::Type, self.type_names(types, from))
    }
}

/// The schema that nothing fits.
pub(crate) fn never<'a>(from: Origin) -> Json<'a> {
    Kind::Bool(false).made(from)
}
