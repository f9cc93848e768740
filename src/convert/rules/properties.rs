//! An object's properties: those that nothing fits, free-form ones, and optional ones in strict mode.

use rustc_hash::FxHashSet;

use super::{Example, Rule};
use crate::convert::lower::Place;
use crate::convert::{Effect, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Marks, Member};
use crate::schema::{Node, Types, walk};
use crate::target::Shape;

const MAP: &str = r#"{"type":"object","additionalProperties":{"type":"string"}}"#;

pub(crate) static OPTIONAL_AS_NULL: Rule = Rule {
    id: "optional-as-null",
    label: "required, null if unset",
    did: "it is now required, and null stands for leaving it out{}",
    what: "Makes an optional property required and nullable. Restore removes those nulls. Where the property could \
           already be null and its default is not null, the verdict is `tighter`: an explicit null cannot be sent.",
    why: "OpenAI's strict mode has no optional properties, and many tools read null as \"clear this field\".",
    example: Example::Input("openai-strict", r#"{"type":"object","properties":{"limit":{"type":"integer"}}}"#),
};

pub(crate) static FREE_FORM: Rule = Rule {
    id: "free-form",
    label: "cannot be expressed",
    did: "{} cannot be expressed, so the argument would lose its whole shape",
    what: "Rejects a tool with a free-form object or an untyped value where every object must be closed.",
    why: "Closed, it could only ever hold `{}`. `--json-text` sends it as text, and `--rejected non-strict` sends the tool without strict mode.",
    example: Example::Argument("openai-strict", MAP),
};

pub(crate) static SENT_AS_JSON_TEXT: Rule = Rule {
    id: "sent-as-json-text",
    label: "sent as JSON text",
    did: "`{}` is now a string of JSON, which restore parses",
    what: "With `--json-text`, declares a free-form argument as a string and describes its schema. The verdict is `looser`.",
    why: "The rest of the tool can then stay strict.",
    example: Example::Argument("openai-strict", MAP),
};

impl<'a> Pass<'a> {
    /// `false` where a required property can have no value.
    pub fn lower_properties(&mut self, node: &mut Node<'a>, member: Member<'a>) -> bool {
        let fills_nulls = self.bars(Shape::OptionalProperty) && Types::declared(node.json()).meets(Types::OBJECT);
        let as_text = self.ways_out && self.options.json_text;
        let mut required: Option<FxHashSet<&str>> = None;
        let schema = node.json();
        let mut is_required = |name: &str| required.get_or_insert_with(|| schema.required().collect()).contains(name);
        let (mut filled, mut has_impossible) = (Vec::new(), false);
        let properties = walk::map_shared(self.arena, member.value.members(), |property| {
            let is_filled = fills_nulls && !is_required(property.key);
            let place = if is_filled { Place::Branch } else { Place::Inner };
            let mut lowered = if as_text {
                self.lower_or_send_as_text(*property, place)
            } else {
                property.with(self.lower(property.value, place))
            };
            has_impossible |= lowered.value.is_false();
            if is_filled && !lowered.value.is_false() {
                lowered = self.fill_with_null(*property, lowered);
                filled.push(Kind::String(property.key).made(property.at));
            }
            (!lowered.value.is(property.value) || lowered.marks != property.marks).then_some(lowered)
        });
        if !std::ptr::eq(properties, member.value.members()) {
            node.set(Properties, Kind::Object(properties).at(member.value.at));
        }
        if !filled.is_empty() {
            let at = node.get(Required).map_or(filled[0].at, |names| names.at);
            node.set(Required, Kind::array(self.arena, &[schema.list(Required), &filled].concat()).at(at));
        }
        if !has_impossible || !self.bars(Shape::BooleanSchema) {
            return true;
        }
        let (impossible, possible): (Vec<Member>, Vec<Member>) =
            properties.iter().partition(|property| property.value.is_false());
        let stays_shut = node.json().is_closed();
        let is_ruled_out = impossible.iter().any(|property| is_required(property.key));
        if is_ruled_out && Types::declared(schema) == Types::OBJECT && !schema.is_nullable() {
            self.note_impossible(impossible[0].at, Effect::None);
            return false;
        }
        for property in &impossible {
            self.note_impossible(property.at, Effect::Looser.when(!stays_shut || is_ruled_out));
        }
        node.set(Properties, Kind::object(self.arena, &possible).at(member.value.at));
        if let Some(names) = node.get(Required).filter(|_| is_ruled_out) {
            let kept: Vec<_> = names
                .items()
                .iter()
                .copied()
                .filter(|name| impossible.iter().all(|gone| name.as_str() != Some(gone.key)))
                .collect();
            node.set(Required, Kind::array(self.arena, &kept).at(names.at));
        }
        if !stays_shut {
            let names: Vec<_> =
                impossible.iter().map(|property| Kind::String(property.key).made(property.at)).collect();
            node.remark(Member::made("forbidden", self.array(&names, impossible[0].at)));
            if possible.is_empty() {
                self.prepare_object(node, Place::Inner);
            }
        }
        true
    }

    fn lower_or_send_as_text(&mut self, property: Member<'a>, place: Place) -> Member<'a> {
        let mark = self.mark();
        let lowered = self.lower(property.value, place);
        let Some(basis) = self.notes_since(mark).iter().find(|note| note.rule == &FREE_FORM).map(|note| note.basis)
        else {
            return property.with(lowered);
        };
        self.take_back(mark);
        self.note_on(&SENT_AS_JSON_TEXT, property, Effect::Looser, basis);
        let mut text = self.node(property.value).only(Keywords::of(&[Description]));
        text.at = property.value.at.made();
        text.set(Type, self.type_names(Types::STRING, property.at));
        text.remark(Member::made(ContentMediaType.name(), Kind::String("application/json").made(property.at)));
        text.remark(Member::made(
            ContentSchema.name(),
            self.node(property.value).without(Keywords::of(&[Description])).json(),
        ));
        Member {
            marks: Marks { json_text: true, ..property.marks },
            ..property.with(self.lower(text.json(), Place::Inner))
        }
    }

    fn fill_with_null(&mut self, before: Member<'a>, lowered: Member<'a>) -> Member<'a> {
        let default = [before.value, self.references.follow(before.value)]
            .into_iter()
            .find_map(|schema| schema.keyword(DefaultValue));
        let loses_null = !lowered.marks.json_text
            && self.evaluator().takes_null(before.value)
            && !default.is_some_and(Json::is_null);
        let detail = if loses_null { ", so an explicit null cannot be sent" } else { "" };
        self.note(
            &OPTIONAL_AS_NULL,
            before.at,
            Effect::Tighter.when(loses_null),
            self.profile.shape(Shape::OptionalProperty),
            detail,
        );
        let value = if self.says_null(lowered.value, 0) { lowered.value } else { self.or_null(lowered.value) };
        Member { marks: Marks { filler_null: true, ..lowered.marks }, ..lowered.with(value) }
    }

    /// Whether a schema names null, and so still takes it once it is lowered.
    fn says_null(&self, schema: Json<'a>, depth: usize) -> bool {
        let names_it = match schema.keyword(Ref).and_then(|text| self.references.target(text)) {
            _ if depth > 2 => false,
            Some(target) => self.says_null(target, depth + 1),
            None => schema.has(Type) || schema.list(AnyOf).iter().any(|branch| self.says_null(*branch, depth + 1)),
        };
        names_it && self.evaluator().takes_null(schema)
    }
}
