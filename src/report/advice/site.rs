//! Where a finding stands in the tool as it was written.

use super::Language;
use crate::convert::{Conversion, Finding, Note};
use crate::json::{Json, Keyword, Keywords, Kind, Member, pointer_steps};
use crate::schema::{References, walk};
use crate::target::{Caution, Objects};

/// The part of a tool that a finding is in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Part {
    Input,
    Output,
    Name,
    Description,
    OtherField,
}

pub(super) struct Site<'a> {
    pub conversion: &'a Conversion,
    pub finding: &'a Finding,
    pub note: &'a Note<'a>,
    pub part: Part,
    /// The library that seems to have made the tool.
    pub language: Language,
    /// The schema that the finding is about, or whose keyword it is about. Null outside the tool's schemas.
    pub schema: Json<'a>,
    /// That keyword.
    pub member: Option<&'a Member<'a>>,
    /// The member of its list of values or names, if the finding is about one.
    pub item: Option<Json<'a>>,
    /// The steps from the root to `schema`.
    pub steps: Vec<String>,
    /// The keywords among those steps.
    pub way: Vec<Keyword>,
    /// The nearest property or definition that `schema` is, or is in.
    pub name: Option<&'a str>,
    /// The names of the finding's rule, of what the claim is about, and of the keyword.
    pub own_names: [&'static str; 3],
}

impl<'a> Site<'a> {
    /// `None` if the finding is not one of this conversion's.
    pub fn of(conversion: &'a Conversion, finding: &'a Finding, language: Language) -> Option<Self> {
        let tool = conversion.tool().definition();
        let output = tool.field("outputSchema");
        let is_input = !finding.pointer.is_empty() || tool.schema.is_some_and(|root| root.at == finding.origin);
        let (part, root, pointer) = if is_input {
            (Part::Input, tool.schema, finding.pointer.as_str())
        } else if let Some(pointer) = &finding.output_pointer {
            (Part::Output, output.map(|field| field.value), pointer.as_str())
        } else if output.is_some_and(|field| field.at == finding.origin) {
            (Part::Output, None, "")
        } else if finding.origin == tool.name_at {
            (Part::Name, None, "")
        } else if tool.description.is_some_and(|field| field.at == finding.origin) {
            (Part::Description, None, "")
        } else {
            (Part::OtherField, None, "")
        };
        let mut site = Self {
            conversion,
            finding,
            note: note_behind(conversion, finding)?,
            part,
            language,
            schema: root.unwrap_or(Kind::Null.unplaced()),
            member: None,
            item: None,
            steps: Vec::new(),
            way: Vec::new(),
            name: None,
            own_names: Default::default(),
        };
        site.descend(pointer);
        site.own_names = [finding.rule.id, site.note.claim.subject.name(), site.keyword().map_or("", Keyword::name)];
        Some(site)
    }

    /// Follows the pointer for as long as it leads to schemas.
    fn descend(&mut self, pointer: &str) -> Option<()> {
        let mut steps = pointer_steps(pointer);
        while let Some(key) = steps.next() {
            let member = self.schema.member(&key)?;
            self.member = Some(member);
            if member.at == self.finding.origin {
                break;
            }
            let (child, step) = match member.value.kind {
                Kind::Object(_) if walk::holds_names(member.keyword) => {
                    let named = self.member_towards_finding(member.value, &steps.next()?)?;
                    self.name = Some(named.key);
                    (named.value, Some(named.key.to_owned()))
                }
                Kind::Array(items) if walk::holds_list(member.keyword) => {
                    let position = steps.next()?;
                    (*items.get(position.parse::<usize>().ok()?)?, Some(position))
                }
                Kind::Object(_) | Kind::Bool(_) if walk::holds_one(member.keyword) => (member.value, None),
                _ => {
                    self.item = member.value.items().get(steps.next()?.parse::<usize>().ok()?).copied();
                    break;
                }
            };
            self.steps.push(key);
            self.steps.extend(step);
            self.way.push(member.keyword);
            self.schema = child;
            self.member = None;
        }
        Some(())
    }

    /// Members mostly stand in the order of their origins, which spares a search through many properties.
    fn member_towards_finding(&self, object: Json<'a>, key: &str) -> Option<&'a Member<'a>> {
        let members = object.members();
        let earlier = &members[..members.partition_point(|member| member.at <= self.finding.origin)];
        earlier.last().filter(|member| member.key == key).or_else(|| object.member(key))
    }

    pub fn keyword(&self) -> Option<Keyword> {
        self.member.map(|member| member.keyword)
    }

    pub fn value(&self) -> Option<Json<'a>> {
        self.member.map(|member| member.value)
    }

    pub fn is_root(&self) -> bool {
        self.part == Part::Input && self.way.is_empty()
    }

    pub fn is_under(&self, keywords: Keywords) -> bool {
        self.way.iter().any(|keyword| keywords.contains(*keyword))
    }

    /// Whether the target wants every object closed, and so any that advice adds.
    pub fn closes_objects(&self) -> bool {
        self.conversion.target().dialect(Caution::Usual).objects == Objects::Closed
    }

    pub fn references(&self) -> &'a References<'a> {
        &self.conversion.tool().definition().prepared.normal.written.references
    }
}

/// Notes are sorted by their place. Two warnings at one place differ in their message.
fn note_behind<'a>(conversion: &'a Conversion, finding: &Finding) -> Option<&'a Note<'a>> {
    let notes = conversion.converted().notes;
    let first = notes.partition_point(|note| note.at < finding.origin);
    let here = notes[first..].iter().take_while(|note| note.at == finding.origin);
    let alike: Vec<_> = here.filter(|note| note.rule == finding.rule).collect();
    if let [only] = alike[..] {
        return Some(only);
    }
    let provider = conversion.provider_title();
    alike.iter().find(|note| note.message(provider) == finding.message).or(alike.first()).copied()
}
