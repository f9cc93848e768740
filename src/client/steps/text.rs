//! Steps that are about text, and about what stands around the schema.

use icu_normalizer::ComposingNormalizer;

use crate::client::Passage;
use crate::client::rules::{client_removes_hint, lost_in_typescript};
use crate::json::Keyword::*;
use crate::json::{Json, Kind, Member, Origin};
use crate::rule::Effect;
use crate::schema::vocabulary::UNIONS;
use crate::schema::{References, walk};
use crate::text::grouped;

use super::types::has_type;

/// Characters without a width, and those that set the direction of text.
fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{feff}')
}

fn normalized<'a>(passage: &mut Passage<'a>, text: &'a str, at: Origin) -> &'a str {
    if text.is_ascii() {
        return text;
    }
    let new = ComposingNormalizer::new_nfkc().normalize(text).replace(is_invisible, "");
    if new == text {
        return text;
    }
    passage.rewrites(at, "changes characters here to their plain forms (Unicode NFKC)");
    passage.build.text(&new)
}

fn all_normalized<'a>(passage: &mut Passage<'a>, value: Json<'a>) -> Json<'a> {
    let arena = passage.build.arena;
    let kind = match value.kind {
        Kind::String(text) => Kind::String(normalized(passage, text, value.at)),
        Kind::Array(items) => Kind::Array(walk::map_shared(arena, items, |item| {
            Some(all_normalized(passage, *item)).filter(|new| !new.is(*item))
        })),
        Kind::Object(members) => Kind::Object(walk::map_shared(arena, members, |own| {
            let (key, value) = (normalized(passage, own.key, own.at), all_normalized(passage, own.value));
            (key != own.key || !value.is(own.value)).then(|| Member::new(key, own.at, value))
        })),
        kind => kind,
    };
    kind.at(value.at)
}

fn description_at(passage: &Passage<'_>) -> Origin {
    passage.tool.description.map_or(passage.tool.name_at, |member| member.at)
}

pub(super) fn normalize_unicode(passage: &mut Passage<'_>) {
    passage.description = passage.description.map(|text| normalized(passage, text, description_at(passage)));
    passage.schema = passage.schema.map(|root| all_normalized(passage, root));
}

pub(super) fn cut_description(passage: &mut Passage<'_>, most: usize) {
    let Some(text) = passage.description else { return };
    let Some((end, _)) = text.char_indices().nth(most) else { return };
    passage.description = Some(passage.build.text(&format!("{}[the client's mark of a cut]", &text[..end])));
    let did = format!("cuts the description after {} characters", grouped(most));
    passage.note(&client_removes_hint::RULE, description_at(passage), Effect::None, did);
}

pub(super) fn name_as_description(passage: &mut Passage<'_>) {
    if passage.description.is_none_or(str::is_empty) {
        passage.description = Some(passage.name);
        passage.rewrites(description_at(passage), "sends the tool's name as its description");
    }
}

pub(super) fn add_field<'a>(passage: &mut Passage<'a>, key: &'a str, value: &'a toml::Value) {
    let kind = value.as_str().map_or(Kind::Bool(value.as_bool() == Some(true)), Kind::String);
    passage.fields.push(Member::made(key, kind.made(passage.tool.name_at)));
}

pub(super) fn warn_of_typescript(passage: &mut Passage<'_>) {
    let Some(root) = passage.schema else { return };
    let mut warn = |at: Origin, loss: &str| {
        passage.note(
            &lost_in_typescript::RULE,
            at,
            Effect::None,
            format_args!("gives its default model TypeScript, in which {loss}"),
        );
    };
    if root.has_any(UNIONS) {
        for own in root.properties() {
            warn(own.at, &format!("`{}` is missing, as it stands beside a union", own.key));
        }
    }
    walk::each_schema(root, &mut |schema| {
        for member in schema.among(Type | MinItems | OneOf) {
            match member.keyword {
                Type if has_type(schema, "integer") && !schema.has(Enum) => warn(member.at, "an integer is any number"),
                MinItems if member.value.count() != Some(0) => warn(member.at, "`minItems` is lost"),
                OneOf => warn(member.at, "a value may fit several of these branches"),
                _ => {}
            }
        }
    });
    if root.has_any(Defs | Definitions) {
        let references = References::new(root);
        if let Some(last) = references.cycle(crate::schema::Cycle::Any).and_then(|chain| chain.last().copied()) {
            warn(last.member.at, "recursion is written out twice, and then any value fits");
        }
    }
}
