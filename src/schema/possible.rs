//! The types of value that a schema may take, looking through its references and branches.

use super::{Budget, References, Types};
use crate::json::Json;
use crate::json::Keyword::{AllOf, AnyOf, OneOf};

/// References and branches in a row that are looked through. Below them, any type may be.
const MOST_LEVELS: usize = 16;

impl<'a> References<'a> {
    /// No value of another type fits `schema`.
    pub fn possible_types(&self, schema: Json<'a>) -> Types {
        self.types_within(schema, MOST_LEVELS, &Budget::for_a_question())
    }

    fn types_within(&self, schema: Json<'a>, levels: usize, budget: &Budget<'_>) -> Types {
        if levels == 0 || budget.spend(1).is_none() {
            return Types::ALL;
        }
        let of = |inner| self.types_within(inner, levels - 1, budget);
        let mut types = Types::possible(schema);
        for part in schema.list(AllOf).iter().copied().chain(self.target_of(schema)) {
            types = types & of(part);
        }
        for union in schema.among(AnyOf | OneOf) {
            types = types & union.value.items().iter().fold(Types::NONE, |all, branch| all | of(*branch));
        }
        if schema.is_nullable() { types | Types::NULL } else { types }
    }
}
