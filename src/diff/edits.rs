//! What a person would say was done to each argument between two versions. It proves nothing about calls.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::json::Keyword::{self, *};
use crate::json::{Json, Member, Origin};
use crate::meaning::Meaning;
use crate::schema::Types;
use crate::text::counted;

/// The walk recurses once for each level of a value.
const MOST_LEVELS: usize = 100;
/// The characters of a default or a format that a sentence quotes.
const LONGEST_VALUE: usize = 32;

/// The gravest is first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum EditKind {
    ShapeLost,
    Removed,
    TypeChanged,
    /// A union of objects has more or fewer.
    Branches,
    NowRequired,
    Added,
    NoLongerRequired,
    /// Any other constraint.
    Constraint,
    /// A description, a default or a format.
    Hint,
}

impl EditKind {
    /// Whether it says all that there is to say about the argument and its parts.
    pub fn is_whole(self) -> bool {
        matches!(self, Self::ShapeLost | Self::Removed | Self::TypeChanged | Self::Branches | Self::Added)
    }
}

pub(super) struct Edit {
    /// As in `owner.teams[].lead`.
    pub path: String,
    pub kind: EditKind,
    /// In the old tool: the argument, or for a new one its parent.
    pub at: Origin,
    /// Where a new argument stands in the new tool.
    pub new_at: Option<Origin>,
    /// Follows the argument's name.
    pub words: String,
}

pub(super) fn key_path(parent: &str, name: &str) -> String {
    if parent.is_empty() { name.to_owned() } else { format!("{parent}.{name}") }
}

/// All that the schemas for one place say, with their unions laid over each other.
#[derive(Default)]
struct Outline<'a> {
    types: Option<Types>,
    properties: IndexMap<&'a str, Vec<Member<'a>>>,
    required: FxHashSet<&'a str>,
    items: Vec<Json<'a>>,
    /// The alternatives that take objects.
    objects: usize,
    /// The schemas as written, and then their alternatives.
    annotated: Vec<Json<'a>>,
}

impl<'a> Outline<'a> {
    fn new(meaning: &Meaning<'a>, schemas: &[Json<'a>]) -> Option<Self> {
        let mut outline = Self { annotated: schemas.to_vec(), ..Self::default() };
        let mut times_required = FxHashMap::<&str, usize>::default();
        for &one in schemas
            .iter()
            .map(|schema| meaning.alternatives(*schema))
            .collect::<Option<Vec<_>>>()?
            .into_iter()
            .flatten()
        {
            meaning.work.budget.spend(1 + one.properties().len() + one.list(Required).len())?;
            let types = Types::possible(one);
            outline.types = Some(outline.types.unwrap_or(Types::NONE) | types);
            outline.annotated.push(one);
            outline.items.extend(one.keyword(Items).filter(|_| !one.has(PrefixItems)));
            outline.objects += usize::from(types.meets(Types::OBJECT));
            for property in one.properties() {
                outline.properties.entry(property.key).or_default().push(*property);
            }
            for name in one.required() {
                *times_required.entry(name).or_default() += 1;
            }
        }
        outline
            .required
            .extend(times_required.into_iter().filter(|(_, times)| *times >= outline.objects).map(|(name, _)| name));
        Some(outline)
    }

    fn hints(&self, keyword: Keyword) -> impl Iterator<Item = Json<'a>> {
        self.annotated.iter().filter_map(move |schema| schema.keyword(keyword))
    }

    fn says(&self, text: &str) -> bool {
        self.hints(Description).filter_map(Json::as_str).any(|own| own.contains(text.trim()))
    }
}

struct Walk<'m, 'a> {
    old: &'m Meaning<'a>,
    new: &'m Meaning<'a>,
    /// The pairs of definitions that are being compared around the current place.
    open: Vec<(Origin, Origin)>,
    edits: Vec<Edit>,
}

pub(super) fn edits<'a>(old: &Meaning<'a>, new: &Meaning<'a>) -> Vec<Edit> {
    let mut walk = Walk { old, new, open: Vec::new(), edits: Vec::new() };
    walk.place("", old.root.at, &[old.root], &[new.root]);
    walk.edits
}

fn names(types: Types) -> String {
    if types == Types::ALL {
        return "any value".to_owned();
    }
    types.each().map(|one| format!("`{}`", one.name())).collect::<Vec<_>>().join(" or ")
}

impl<'a> Walk<'_, 'a> {
    fn add(&mut self, path: &str, kind: EditKind, at: Origin, words: impl Into<String>) {
        self.edits.push(Edit { path: path.to_owned(), kind, at, new_at: None, words: words.into() });
    }

    fn place(&mut self, path: &str, at: Origin, old: &[Json<'a>], new: &[Json<'a>]) -> Option<()> {
        let (ours, theirs) = (Outline::new(self.old, old)?, Outline::new(self.new, new)?);
        // Recursion comes back to the same alternatives.
        let pair = (ours.annotated.last()?.at.input(), theirs.annotated.last()?.at.input());
        if self.open.len() == MOST_LEVELS || self.open.contains(&pair) {
            return None;
        }
        if !path.is_empty() && self.is_reshaped(path, at, &ours, &theirs) {
            return None;
        }
        self.hints(path, at, &ours, &theirs);
        self.open.push(pair);
        self.properties(path, at, &ours, &theirs);
        if let (Some(first), false) = (ours.items.first(), theirs.items.is_empty()) {
            self.place(&format!("{path}[]"), first.at, &ours.items, &theirs.items);
        }
        self.open.pop();
        Some(())
    }

    /// Whether it is now so different that its parts are not worth comparing.
    fn is_reshaped(&mut self, path: &str, at: Origin, ours: &Outline<'a>, theirs: &Outline<'a>) -> bool {
        let (before, after) = (ours.types.unwrap_or(Types::NONE), theirs.types.unwrap_or(Types::NONE));
        let lost_parts = !ours.properties.is_empty() && theirs.properties.is_empty() && after.meets(Types::OBJECT);
        if lost_parts || (after == Types::ALL && before != Types::ALL) {
            self.add(path, EditKind::ShapeLost, at, "lost its shape");
            return true;
        }
        if before - Types::NULL != after - Types::NULL && !before.is_empty() && !after.is_empty() {
            self.add(
                path,
                EditKind::TypeChanged,
                at,
                format!("changed type from {} to {}", names(before), names(after)),
            );
            return !(before & after).meets(Types::OBJECT | Types::ARRAY);
        }
        if ours.objects != theirs.objects && ours.objects.min(theirs.objects) > 0 {
            let words = format!("now has {} instead of {}", counted(theirs.objects, "shape"), ours.objects);
            self.add(path, EditKind::Branches, at, words);
            return true;
        }
        if before.meets(Types::NULL) != after.meets(Types::NULL) {
            let words = if after.meets(Types::NULL) { "now also takes null" } else { "no longer takes null" };
            self.add(path, EditKind::Constraint, at, words);
        }
        false
    }

    fn properties(&mut self, parent: &str, parent_at: Origin, ours: &Outline<'a>, theirs: &Outline<'a>) {
        let values = |uses: &[Member<'a>]| uses.iter().map(|one| one.value).collect::<Vec<_>>();
        for (name, uses) in &ours.properties {
            let (path, at) = (key_path(parent, name), uses[0].at);
            let Some(twins) = theirs.properties.get(name) else {
                self.add(&path, EditKind::Removed, at, "removed");
                continue;
            };
            match (ours.required.contains(name), theirs.required.contains(name)) {
                (false, true) => self.add(&path, EditKind::NowRequired, at, "is now required"),
                (true, false) => self.add(&path, EditKind::NoLongerRequired, at, "is no longer required"),
                _ => {}
            }
            self.place(&path, at, &values(uses), &values(twins));
        }
        for (name, uses) in theirs.properties.iter().filter(|(name, _)| !ours.properties.contains_key(*name)) {
            let words = if theirs.required.contains(name) { "added, and required" } else { "added" }.to_owned();
            let path = key_path(parent, name);
            self.edits.push(Edit { path, kind: EditKind::Added, at: parent_at, new_at: Some(uses[0].at), words });
        }
    }

    /// What has only moved into the description is not lost.
    fn hints(&mut self, path: &str, at: Origin, ours: &Outline<'a>, theirs: &Outline<'a>) {
        if ours.hints(Description).filter_map(Json::as_str).next().is_some_and(|text| !theirs.says(text)) {
            let has_other = theirs.hints(Description).next().is_some();
            self.add(
                path,
                EditKind::Hint,
                at,
                if has_other { "has another description" } else { "lost its description" },
            );
        }
        for keyword in [DefaultValue, Format] {
            let Some(old) = ours.hints(keyword).next() else { continue };
            let name = keyword.name();
            if theirs.hints(keyword).any(|new| new.equals(old)) || theirs.says(&format!("{name}: {old}")) {
                continue;
            }
            let words = match theirs.hints(keyword).next() {
                Some(new) => {
                    format!("changed `{name}` from {} to {}", old.brief(LONGEST_VALUE), new.brief(LONGEST_VALUE))
                }
                None => format!("lost `{name}: {}`", old.brief(LONGEST_VALUE)),
            };
            self.add(path, EditKind::Hint, at, words);
        }
    }
}
