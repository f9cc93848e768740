//! Fills the blanks in a piece's texts, such as `<keyword>`, with the user's own names and values.

use bumpalo::Bump;
use strum::EnumString;

use super::Language;
use super::code::{self, BRIEF_VALUE, TypeWriter, class_name, first_few, joined, pair, quoted};
use super::pieces::BOOK;
use super::site::Site;
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Member};
use crate::schema::{Types, vocabulary};
use crate::text::clipped;

/// The fields that stand for the first positions of a tuple.
const POSITIONS: [&str; 4] = ["first", "second", "third", "fourth"];
/// Characters of a name that every provider takes.
const LONGEST_NAME: usize = 64;

/// What a text can ask for. Each is filled from the site alone: what it takes from the target is `closes_objects`.
#[derive(Clone, Copy, EnumString)]
#[strum(serialize_all = "kebab-case")]
pub(super) enum Blank {
    Tool,
    /// The tool's name in letters, digits and `_`, if that is another.
    PlainTool,
    /// The argument.
    Name,
    PlainName,
    /// The name of the referenced type, or one for this schema.
    Model,
    Reference,
    /// The property through which a type holds itself.
    Loop,
    /// The property that tells the branches of a union apart.
    Tag,
    /// A required name that is not in `properties`.
    Undeclared,

    Keyword,
    TupleKeyword,
    Union,
    /// The inclusive keyword for an exclusive bound.
    Inclusive,

    /// The keyword's value, as a literal.
    Value,
    /// The same without quotes, unless they are all there is.
    Text,
    /// The keyword with its value, as JSON.
    Member,
    /// The same for the union or the list of types, whichever the schema has.
    Choice,
    Schema,
    /// A bound's number, also where the keyword is only a flag.
    Limit,
    /// The integer nearest to an exclusive bound.
    Nearest,
    /// The number of a tuple's positions.
    Length,
    Literals,
    /// The description, with the keyword in words at its end, as a literal.
    Said,
    /// The keyword as the library spells it.
    Constraint,
    InclusiveConstraint,
    /// A keyword that no library has a word for, as it is given to one.
    Extra,

    Type,
    /// The type without null.
    PlainType,
    /// The type without its literals.
    BareType,
    FormatType,
    Item,
    /// A tuple's positions as named fields.
    Fields,
    FirstBranch,
    /// What makes the argument optional in Zod.
    Optional,
    MapValue,
    LoopType,
    /// The same, with a copy in place of the type that holds itself.
    LeafType,
    /// What a new object has to be on this target, in Python and in Zod.
    AModel,
    ZObject,

    FirstSchema,
    MapSchema,
    Branches,
    /// The value of `type` in JSON Schema's own names.
    TypeName,
    ImpliedType,
    TypesWithNull,
    /// A branch for each name in `type`, with the keywords that belong to that type.
    TypeBranches,
    /// The names of those keywords.
    TypedKeywords,
    /// The member `type` with a comma after it, where only literals imply it.
    AddedType,
    /// The members of the first branch that is not null.
    WithoutNull,
    BesideUnion,
    /// The members that stand for the keyword in JSON Schema 2020-12.
    Repaired,
    /// The members of what the reference leads to.
    Referenced,
    /// The members of the only schema in `allOf`.
    OnlyMember,
}

/// How much of a long value is written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Extent {
    Brief,
    Whole,
}

#[derive(Clone, Copy)]
pub(super) struct Filler<'s, 'a> {
    pub site: &'s Site<'a>,
    pub language: Language,
    pub extent: Extent,
}

impl<'a> Site<'a> {
    pub fn briefly(&self, language: Language) -> Filler<'_, 'a> {
        Filler { site: self, language, extent: Extent::Brief }
    }
}

impl Filler<'_, '_> {
    /// `None` if the site has nothing for one of the blanks.
    pub fn fill(self, template: &str) -> Option<String> {
        let mut text = String::with_capacity(template.len());
        let mut rest = template;
        while let Some((before, name, after)) = split_at_blank(rest) {
            text += before;
            text += &self.blank(name.parse().ok()?)?;
            rest = after;
        }
        Some(text + rest)
    }

    fn blank(self, blank: Blank) -> Option<String> {
        self.name(blank).or_else(|| self.value(blank)).or_else(|| self.type_hint(blank)).or_else(|| self.json(blank))
    }

    fn name(self, blank: Blank) -> Option<String> {
        let (site, schema) = (self.site, self.site.schema);
        let name = match blank {
            Blank::Tool => site.conversion.tool().name(),
            Blank::PlainTool => &plain_name(site.conversion.tool().name())?,
            Blank::Name => site.name?,
            Blank::PlainName => &plain_name(site.name?)?,
            Blank::Model => &code::referenced_name(schema).unwrap_or_else(|| {
                class_name(schema.text("title").filter(|_| schema.has(Properties)).or(site.name).unwrap_or("Arguments"))
            }),
            Blank::Reference => schema.text("$ref")?,
            Blank::Loop => site.looping_property()?.key,
            Blank::Tag => site.tag()?,
            Blank::Undeclared => site.undeclared_name()?,
            Blank::Keyword => site.member?.key,
            Blank::TupleKeyword => site.tuple()?.key,
            Blank::Union => site.union()?.key,
            Blank::Inclusive => site.inclusive_keyword()?.name(),
            _ => return None,
        };
        Some(self.shortened(name, LONGEST_NAME))
    }

    fn value(self, blank: Blank) -> Option<String> {
        let site = self.site;
        match blank {
            Blank::Value => Some(self.literal(site.value()?)),
            Blank::Text => match site.value()?.as_str() {
                Some(text) if !text.trim().is_empty() => Some(self.shortened(text, BRIEF_VALUE)),
                _ => Some(self.literal(site.value()?)),
            },
            Blank::Member => Some(self.members([site.member?])),
            Blank::Choice => Some(self.members(site.schema.among(vocabulary::UNIONS | Type | Nullable))),
            Blank::Schema => Some(self.literal(site.schema)),
            Blank::Limit => Some(self.literal(site.limit()?)),
            Blank::Nearest => Some(site.nearest_integer()?.to_string()),
            Blank::Length => Some(site.tuple()?.value.items().len().to_string()),
            Blank::Literals => Some(self.list(site.schema.literals()?.iter().map(|value| self.literal(*value)))),
            Blank::Said => self.description(),
            Blank::Constraint => match BOOK.keywords.get(site.member?.key).and_then(|term| term.code(self.language)) {
                Some(code) => self.fill(code),
                None => self.extra(),
            },
            Blank::InclusiveConstraint => {
                let code = BOOK.keywords.get(site.inclusive_keyword()?.name())?.code(self.language)?;
                self.fill(&code.replace("<limit>", "<nearest>"))
            }
            Blank::Extra if site.keyword()? == Unknown => self.extra(),
            _ => None,
        }
    }

    fn type_hint(self, blank: Blank) -> Option<String> {
        let (site, schema) = (self.site, self.site.schema);
        let writer = TypeWriter { language: self.language, suffix: "" };
        Some(match blank {
            Blank::Type => writer.write(schema),
            Blank::PlainType => writer.write(schema).trim_end_matches(" | None").to_owned(),
            Blank::FirstBranch => match site.first_branch() {
                Some(branch) => writer.write(branch),
                None => writer.named(site.first_type()?.as_str()?, schema, 0),
            },
            Blank::Optional => match schema.keyword(DefaultValue) {
                Some(default) => format!(".default({})", self.literal(default)),
                None => ".optional()".to_owned(),
            },
            Blank::BareType => writer.named(schema.text("type")?, schema, 0),
            Blank::FormatType => writer.format(schema)?,
            Blank::Item => writer.write(schema.keyword(Items)?),
            Blank::Fields => {
                let positions = site.tuple()?.value.items();
                let fields =
                    POSITIONS.iter().zip(positions).map(|(name, one)| format!("{name}: {}", writer.write(*one)));
                joined(fields.chain((positions.len() > POSITIONS.len()).then(|| "…".to_owned())))
            }
            Blank::MapValue => writer.write(schema.keyword(AdditionalProperties)?),
            Blank::LoopType => writer.write(site.looping_property()?.value),
            Blank::LeafType => TypeWriter { suffix: "Leaf", ..writer }.write(site.looping_property()?.value),
            Blank::AModel if site.closes_objects() => r#"extra="forbid" model"#.to_owned(),
            Blank::AModel => "a model".to_owned(),
            Blank::ZObject if site.closes_objects() => "z.strictObject".to_owned(),
            Blank::ZObject => "z.object".to_owned(),
            _ => return None,
        })
    }

    fn json(self, blank: Blank) -> Option<String> {
        let (site, schema, arena) = (self.site, self.site.schema, Bump::new());
        let types = |types: Types| {
            let is_named = !types.is_empty() && types != Types::ALL;
            is_named.then(|| self.literal(types.as_value(&arena, false, schema.at)))
        };
        match blank {
            Blank::FirstSchema => Some(self.literal(*site.tuple()?.value.items().first()?)),
            Blank::MapSchema => Some(self.literal(schema.keyword(AdditionalProperties)?)),
            Blank::Branches if !schema.has(AnyOf) => Some(self.literal(schema.keyword(OneOf)?)),
            Blank::TypeName => types(site.repaired_types()),
            Blank::ImpliedType => types(site.implied_type()?),
            Blank::TypesWithNull
                if schema.is_nullable() && !schema.has_any(vocabulary::LITERALS | vocabulary::IN_PLACE | Ref) =>
            {
                types(Types::declared(schema) | Types::NULL)
            }
            Blank::TypeBranches if !schema.has_any(vocabulary::LITERALS | vocabulary::IN_PLACE | Nullable | Ref) => {
                let branch = |name: &Json<'_>| {
                    let own = schema.among(vocabulary::of_types(Types::listed(*name)));
                    format!("{{{}}}", self.members([&Member::made("type", *name)].into_iter().chain(own)))
                };
                Some(format!("[{}]", joined(schema.list(Type).iter().map(branch))))
            }
            Blank::TypedKeywords => {
                let typed = schema.among(vocabulary::of_types(Types::declared(schema)));
                Some(typed.map(|member| member.key).collect::<Vec<_>>().join(" "))
            }
            Blank::AddedType => {
                let implied = self.json(Blank::ImpliedType).filter(|_| !schema.has(Type));
                Some(implied.map(|name| pair("type", &name) + ", ").unwrap_or_default())
            }
            Blank::WithoutNull => match site.first_branch() {
                Some(branch) => Some(self.members(branch.members())),
                None => Some(pair("type", &site.first_type()?.to_string())),
            },
            Blank::BesideUnion => {
                let beside = schema.members().iter().find(|member| !vocabulary::UNIONS.contains(member.keyword))?;
                Some(pair(beside.key, "…"))
            }
            Blank::Repaired => Some(self.members(&site.repaired_members(&arena)?)),
            Blank::Referenced => Some(self.members(site.merged_in(site.referenced()?, Ref)?)),
            Blank::OnlyMember => match schema.list(AllOf) {
                [only] => Some(self.members(site.merged_in(*only, AllOf)?)),
                _ => None,
            },
            _ => None,
        }
    }

    fn shortened(self, text: &str, most: usize) -> String {
        if self.extent == Extent::Whole { text.to_owned() } else { clipped(text, most).into_owned() }
    }

    fn literal(self, value: Json<'_>) -> String {
        if self.extent == Extent::Whole { code::one_line(value) } else { code::brief(value, self.language) }
    }

    fn list(self, parts: impl Iterator<Item = String>) -> String {
        if self.extent == Extent::Whole { joined(parts) } else { first_few(parts) }
    }

    pub fn members<'m, 'j: 'm>(self, members: impl IntoIterator<Item = &'m Member<'j>>) -> String {
        joined(members.into_iter().map(|member| pair(member.key, &self.literal(member.value))))
    }

    fn extra(self) -> Option<String> {
        let member = self.site.member?;
        let value = self.literal(member.value);
        let key =
            if member.key.chars().all(char::is_alphanumeric) { member.key.to_owned() } else { quoted(member.key) };
        Some(match self.language {
            Language::Zod => format!(".meta({{ {key}: {value} }})"),
            _ => format!("json_schema_extra={{{}}}", pair(member.key, &value)),
        })
    }

    fn description(self) -> Option<String> {
        let member = self.site.member?;
        let format = member.value.as_str().filter(|_| member.keyword == Format).and_then(|name| BOOK.formats.get(name));
        let term = format.or_else(|| BOOK.keywords.get(member.key))?;
        let words = Self { language: Language::Json, ..self }.fill(&term.words)?;
        let old = match self.site.schema.keyword(Description).map(|old| old.kind) {
            None => "",
            Some(Kind::String(old)) => old.trim_end(),
            Some(_) => return None,
        };
        Some(quoted(&match self.extent {
            _ if old.is_empty() => words,
            Extent::Brief => format!("… {words}"),
            Extent::Whole if old.ends_with(['.', '!', '?', '。']) => format!("{old} {words}"),
            Extent::Whole => format!("{old}. {words}"),
        }))
    }
}

/// The text before the first blank, that blank's name, and the text after it.
pub(super) fn split_at_blank(template: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = template.split_once('<')?;
    let (name, after) = rest.split_once('>')?;
    Some((before, name, after))
}

/// `name` with `_` for each run of other characters than ASCII letters and digits, if that leaves a usable new name.
fn plain_name(name: &str) -> Option<String> {
    let words: Vec<_> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let plain = words.join("_");
    let is_usable = plain.starts_with(|c: char| c.is_ascii_alphabetic()) && plain.len() <= LONGEST_NAME;
    (is_usable && plain != name).then_some(plain)
}
