//! How a target takes a schema for the model's answer: its envelope, and where its rules differ from those for tools.

use bumpalo::Bump;

use super::{Claim, Claims, Measure, NameRule, Subject};
use crate::json::{Json, Kind, Member, Origin, Parser};
use crate::schema::Shape;

/// Claims about the tool around a schema, which say nothing about a response.
const OF_TOOLS: [Shape; 6] = [
    Shape::NoSchema,
    Shape::EmptyRoot,
    Shape::NoDescription,
    Shape::EmptyDescription,
    Shape::DuplicateName,
    Shape::RootBooleanProperty,
];

/// A place in the envelope, written there as a string such as `"$name"`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::IntoStaticStr)]
pub(crate) enum Slot {
    #[strum(serialize = "$name")]
    Name,
    #[strum(serialize = "$description")]
    Description,
    #[strum(serialize = "$strict")]
    Strict,
    #[strum(serialize = "$schema")]
    Schema,
    /// The schema as a string of JSON.
    #[strum(serialize = "$schema-text")]
    SchemaText,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct ResponseForm {
    /// The request's part, as JSON with [slots](Slot).
    pub wire: String,
    /// What backs it.
    pub envelope: Claim,
    /// Whether the rules of the API's strict mode hold, whatever is asked for.
    pub is_always_strict: bool,
    /// The target whose rules hold instead of this one's.
    pub rules_of: Option<String>,
    /// Set where the schema only steers the decoder, and the model never reads it.
    pub unseen: Option<Claim>,
    /// Set where the keys of an answer come in another order unless `propertyOrdering` gives one.
    pub ordering: Option<Claim>,
    /// What the provider makes of a request that has tools too.
    pub with_tools: Claim,
    /// What it makes of one without a name.
    pub nameless: Claim,
    pub names: Vec<NameRule>,
    /// They replace the claims on the same keywords and shapes, the later ones last.
    pub differences: Vec<Claim>,
}

impl ResponseForm {
    /// Why its `wire` cannot be an envelope.
    pub fn fault(&self) -> Option<&'static str> {
        let is_object = Parser::new(&Bump::new()).document(&self.wire).is_ok_and(Json::is_object);
        let has_schema = self.has(Slot::Schema) || self.has(Slot::SchemaText);
        (!is_object || !has_schema).then_some("`wire` is a JSON object that holds \"$schema\" or \"$schema-text\"")
    }

    pub fn has(&self, slot: Slot) -> bool {
        self.wire.contains(&format!("\"{}\"", <&str>::from(slot)))
    }

    /// The claims about a response schema, given those about a tool's.
    pub fn claims(&self, of_tools: &Claims) -> Claims {
        let mut claims = Claims { tool_names: self.names.clone(), argument_names: Vec::new(), ..of_tools.clone() };
        for measure in Measure::OF_DESCRIPTION {
            claims.limits[measure].clear();
        }
        for shape in OF_TOOLS {
            claims.shapes[shape] = Claim { subject: Subject::Shape(shape), ..Claim::default() };
        }
        for claim in &self.differences {
            match claim.subject {
                Subject::Keyword(keyword) => claims.keywords[keyword] = claim.clone(),
                Subject::Shape(shape) => claims.shapes[shape] = claim.clone(),
                _ => {}
            }
        }
        claims
    }

    /// The request's part. A member whose slot `fill` leaves empty is left out.
    pub fn write<'a>(
        &'a self,
        arena: &'a Bump,
        at: Origin,
        fill: impl Fn(Slot) -> Option<Json<'a>>,
    ) -> Option<Json<'a>> {
        filled(arena, Parser::new(arena).document(&self.wire).ok()?, at, &fill)
    }
}

fn filled<'a>(
    arena: &'a Bump,
    part: Json<'a>,
    at: Origin,
    fill: &impl Fn(Slot) -> Option<Json<'a>>,
) -> Option<Json<'a>> {
    if let Some(slot) = part.as_str().and_then(|text| text.parse().ok()) {
        return fill(slot);
    }
    let kind = match part.kind {
        Kind::Object(members) => {
            let member = |own: &Member<'a>| Some(Member::made(own.key, filled(arena, own.value, at, fill)?));
            Kind::object(arena, &members.iter().filter_map(member).collect::<Vec<_>>())
        }
        Kind::Array(items) => {
            Kind::array(arena, &items.iter().filter_map(|item| filled(arena, *item, at, fill)).collect::<Vec<_>>())
        }
        kind => kind,
    };
    Some(kind.made(at))
}
