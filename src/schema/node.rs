//! One schema object being edited. Every edit makes a new member list, so the input is never touched.

use bumpalo::Bump;

use crate::json::{Json, Keyword, Keywords, Kind, Member, Origin};

#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    arena: &'a Bump,
    members: &'a [Member<'a>],
    keywords: Keywords,
    pub at: Origin,
}

impl<'a> Node<'a> {
    /// Anything but an object reads as the empty schema.
    pub fn new(arena: &'a Bump, schema: Json<'a>) -> Self {
        Self { arena, members: schema.members(), keywords: schema.keywords(), at: schema.at }
    }

    pub fn empty(arena: &'a Bump, from: Origin) -> Self {
        Self::new(arena, Kind::Object(&[]).made(from))
    }

    pub fn json(&self) -> Json<'a> {
        Kind::Object(self.members).at(self.at)
    }

    pub fn members(&self) -> &'a [Member<'a>] {
        self.members
    }

    pub fn keywords(&self) -> Keywords {
        self.keywords
    }

    pub fn has(&self, keyword: Keyword) -> bool {
        self.keywords.contains(keyword)
    }

    pub fn has_any(&self, keywords: Keywords) -> bool {
        !self.keywords.is_disjoint(keywords)
    }

    pub fn member(&self, keyword: Keyword) -> Option<Member<'a>> {
        if self.has(keyword) { self.json().keyword_member(keyword).copied() } else { None }
    }

    pub fn get(&self, keyword: Keyword) -> Option<Json<'a>> {
        self.member(keyword).map(|member| member.value)
    }

    /// Replaces each member by what `change` gives for it.
    pub fn edit(&mut self, mut change: impl FnMut(Member<'a>) -> Option<Member<'a>>) {
        let mut kept = bumpalo::collections::Vec::with_capacity_in(self.members.len(), self.arena);
        self.keywords.clear();
        for member in self.members {
            if let Some(member) = change(*member) {
                self.keywords.insert(member.keyword);
                kept.push(member);
            }
        }
        self.members = kept.into_bump_slice();
    }

    pub fn remove(&mut self, keywords: impl Into<Keywords>) {
        let keywords = keywords.into();
        if self.has_any(keywords) {
            self.edit(|member| if keywords.contains(member.keyword) { None } else { Some(member) });
        }
    }

    pub fn without(mut self, keywords: impl Into<Keywords>) -> Self {
        self.remove(keywords);
        self
    }

    pub fn only(self, keywords: impl Into<Keywords>) -> Self {
        self.without(keywords.into().complement())
    }

    pub fn take(&mut self, keyword: Keyword) -> Option<Member<'a>> {
        let member = self.member(keyword)?;
        self.remove(keyword);
        Some(member)
    }

    pub fn push(&mut self, member: Member<'a>) {
        self.insert(self.members.len(), member);
    }

    fn insert(&mut self, position: usize, member: Member<'a>) {
        let old = self.members;
        self.members = self.arena.alloc_slice_fill_with(old.len() + 1, |index| match index.cmp(&position) {
            std::cmp::Ordering::Less => old[index],
            std::cmp::Ordering::Equal => member,
            std::cmp::Ordering::Greater => old[index - 1],
        });
        self.keywords.insert(member.keyword);
    }

    /// Gives `keyword` a value: in its place if it is there, else last, or first for `type`.
    pub fn set(&mut self, keyword: Keyword, value: Json<'a>) {
        if self.has(keyword) {
            self.edit(|member| Some(if member.keyword == keyword { member.with(value) } else { member }));
        } else {
            let position = if keyword == Keyword::Type { 0 } else { self.members.len() };
            self.insert(position, made(keyword, value.at, value));
        }
    }

    pub fn with(mut self, keyword: Keyword, value: Json<'a>) -> Self {
        self.set(keyword, value);
        self
    }

    /// Puts `keyword` in the place of `old`, and drops any other `keyword`.
    pub fn replace(&mut self, old: Member<'a>, keyword: Keyword, value: Json<'a>) {
        self.edit(|member| {
            if member.key == old.key && member.keyword == old.keyword {
                Some(made(keyword, old.at, value))
            } else if member.keyword == keyword {
                None
            } else {
                Some(member)
            }
        });
    }

    /// Sends keywords on their way into the description.
    pub fn describe(&mut self, keywords: impl Into<Keywords>) {
        let keywords = keywords.into();
        if self.has_any(keywords) {
            self.edit(|member| Some(if keywords.contains(member.keyword) { described(member) } else { member }));
        }
    }

    /// Adds `member` to what the description will say.
    pub fn remark(&mut self, member: Member<'a>) {
        self.push(described(member));
    }
}

fn made(keyword: Keyword, from: Origin, value: Json<'_>) -> Member<'_> {
    Member { key: keyword.name(), keyword, marks: Default::default(), at: from.made(), value }
}

fn described(member: Member<'_>) -> Member<'_> {
    Member { keyword: Keyword::Described, ..member }
}
