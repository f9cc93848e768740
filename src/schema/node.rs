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
        self.keywords.has(keyword)
    }

    pub fn has_any(&self, keywords: Keywords) -> bool {
        self.keywords.meets(keywords)
    }

    pub fn member(&self, keyword: Keyword) -> Option<Member<'a>> {
        if self.has(keyword) { self.json().keyword_member(keyword).copied() } else { None }
    }

    pub fn get(&self, keyword: Keyword) -> Option<Json<'a>> {
        self.member(keyword).map(|member| member.value)
    }

    pub fn set_members(&mut self, members: &'a [Member<'a>]) {
        self.members = members;
        self.keywords = self.json().keywords();
    }

    /// Replaces each member by what `change` gives for it.
    pub fn edit(&mut self, change: impl FnMut(Member<'a>) -> Option<Member<'a>>) {
        let mut kept = bumpalo::collections::Vec::with_capacity_in(self.members.len(), self.arena);
        kept.extend(self.members.iter().copied().filter_map(change));
        self.set_members(kept.into_bump_slice());
    }

    pub fn remove_all(&mut self, keywords: Keywords) {
        if self.has_any(keywords) {
            self.edit(|member| (!keywords.has(member.keyword)).then_some(member));
        }
    }

    pub fn without(mut self, keywords: Keywords) -> Self {
        self.remove_all(keywords);
        self
    }

    pub fn only(mut self, keywords: Keywords) -> Self {
        self.edit(|member| keywords.has(member.keyword).then_some(member));
        self
    }

    pub fn take(&mut self, keyword: Keyword) -> Option<Member<'a>> {
        let member = self.member(keyword)?;
        self.remove_all(Keywords::of(&[keyword]));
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
            self.insert(position, Member::made(keyword.name(), value));
        }
    }

    pub fn with(mut self, keyword: Keyword, value: Json<'a>) -> Self {
        self.set(keyword, value);
        self
    }

    /// Puts `keyword` in the place of `old`, and drops any other `keyword`.
    pub fn replace(&mut self, old: Member<'a>, keyword: Keyword, value: Json<'a>) {
        let new = Member::new(keyword.name(), old.at.made(), value);
        self.edit(|member| match member {
            _ if member.key == old.key && member.keyword == old.keyword => Some(new),
            _ => (member.keyword != keyword).then_some(member),
        });
    }

    /// Sends keywords on their way into the description.
    pub fn describe_all(&mut self, keywords: Keywords) {
        if self.has_any(keywords) {
            self.edit(|member| Some(if keywords.has(member.keyword) { described(member) } else { member }));
        }
    }

    pub fn describe(&mut self, keyword: Keyword) {
        self.describe_all(Keywords::of(&[keyword]));
    }

    /// Adds `member` to what the description will say.
    pub fn remark(&mut self, member: Member<'a>) {
        self.push(described(member));
    }
}

fn described(member: Member<'_>) -> Member<'_> {
    Member { keyword: Keyword::Described, ..member }
}
