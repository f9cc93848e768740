use super::prelude::*;
use crate::schema::{Site, vocabulary};

pub(crate) static RULE: Rule = Rule {
    id: "type-added",
    label: "type added",
    did: "the type was taken from {}",
    what: "Adds the type that a schema's other keywords imply. From an `enum` that is exact. \
           From `properties` or a bound it is `tighter`, since those let values of other types pass.",
    why: "Some targets need a type on every schema, or beside these keywords.",
    example: Example::Argument("gemini", r#"{"enum":["pass","fail"]}"#),
};

pub(super) const HOOKS: &[Hook] =
    &[Hook::Form(enum_set!(Type), from_literals), Hook::Form(enum_set!(Type), from_keywords)];

fn from_literals<'a>(lowering: &mut Lowering<'a>, node: Node<'a>, place: Place) -> Option<Json<'a>> {
    let types = Types::of_all(node.json().literals()?);
    if !Site::new(node.json(), place).is(Shape::UntypedEnum) {
        return None;
    }
    let claim = match lowering.objects_to(Shape::UntypedEnum, node.at) {
        // Whatever becomes of members that are no strings needs to know their type.
        None if types != Types::STRING && lowering.dialect.bars(Shape::NonStringEnum) => {
            lowering.dialect.shape(Shape::NonStringEnum)
        }
        claim => claim?,
    };
    lowering.notes.add(&RULE, node.at, Effect::None, claim, "the listed values");
    Some(node.with(Type, lowering.build.type_names(types, node.at)).json())
}

fn from_keywords<'a>(lowering: &mut Lowering<'a>, node: Node<'a>, place: Place) -> Option<Json<'a>> {
    let implied = vocabulary::implied_types(node.keywords());
    if implied.is_empty() {
        return None;
    }
    let mut shapes = [Shape::MisplacedKeyword, Shape::Untyped].into_iter();
    let claim = shapes.find_map(|shape| lowering.objects_to_node(shape, node, place, node.at))?;
    let detail = "the keywords beside it, so values of other types no longer pass";
    lowering.notes.add(&RULE, node.at, Effect::Tighter, claim, detail);
    Some(node.with(Type, lowering.build.type_names(implied, node.at)).json())
}

/// The claim against a schema that says nothing from which a type could be taken.
pub(super) fn objection_to_any_value<'a>(
    lowering: &mut Lowering<'a>,
    node: Node<'a>,
    place: Place,
) -> Option<&'a Claim> {
    // `items: {}` is what providers themselves ask for.
    let is_usual = place == Place::Items && !lowering.dialect.bars(Shape::Untyped);
    if is_usual || !vocabulary::implied_types(node.keywords()).is_empty() {
        return None;
    }
    lowering.objects_to_node(Shape::Untyped, node, place, node.at)
}
