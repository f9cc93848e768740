//! What a schema must look like to come through a client whole, as claims that follow from the client's steps.

use enumset::enum_set;

use super::{Characters, Claim, Claims, ClientStep, Collisions, Hazard, NameRule, Route, Standing, Subject};
use crate::json::Keyword::*;
use crate::json::Keywords;
use crate::schema::Shape::*;
use crate::schema::Shapes;
use crate::schema::vocabulary::{CONSTRAINTS, HINTS, SECTIONS};

/// Keywords that can be said in another way. Any other that a client removes can only be repeated in the description.
const REWRITABLE: Keywords = enum_set!(Ref | SECTIONS | OneOf | AllOf | Const | Nullable | PrefixItems);
/// What the reduction to basic types keeps.
const BASIC: Keywords = enum_set!(Type | Description | Enum | Properties | Required | Items | AnyOf);

/// What one step harms.
#[derive(Default)]
struct Harm {
    /// Keywords that never reach the provider.
    removed: Keywords,
    /// Whether they are removed only in some places, so that the provider meets the others.
    is_partial: bool,
    /// Keywords and shapes that reach it damaged, or cost the tool.
    keywords: Keywords,
    shapes: Shapes,
}

impl Harm {
    fn removes(removed: Keywords) -> Self {
        Self { removed, ..Self::default() }
    }

    fn to(shapes: impl Into<Shapes>) -> Self {
        Self { shapes: shapes.into(), ..Self::default() }
    }
}

fn shapes_of(hazard: Hazard) -> Shapes {
    match hazard {
        Hazard::NonObjectArgument => RootBooleanProperty.into(),
        Hazard::BooleanProperty | Hazard::NestedBooleanProperty | Hazard::BooleanItems => BooleanSchema.into(),
        Hazard::Tuple | Hazard::InvalidSchema => Tuple.into(),
        Hazard::NonStringEnum => NonStringEnum | QuotedEnum,
        // The target `mcp`, which is in every portable list, covers the others.
        _ => Shapes::empty(),
    }
}

fn harm(step: &ClientStep) -> Harm {
    use ClientStep::*;
    match step {
        Fatal(hazards) | Drop(hazards) => {
            Harm::to(hazards.iter().flat_map(|hazard| shapes_of(*hazard)).collect::<Shapes>())
        }
        Keep(kept) => Harm::removes(kept.complement()),
        KeepInArguments(kept) => Harm { is_partial: true, ..Harm::removes(kept.complement()) },
        Remove(keywords) => Harm::removes(*keywords),
        KeepFormats(_) => Harm::removes(Format.into()),
        KeepAtRoot(kept) => {
            Harm { keywords: SECTIONS - *kept, ..Harm::to(RootUnion | RootCondition | RootWithoutProperties) }
        }
        RemoveLookaround => Harm::to(PatternLookaround),
        RemovePatternsNotPython => Harm::to(PatternNotPython),
        RemoveUndeclaredRequired => Harm::to(UndeclaredRequired),
        CloseRoot | CloseRootIfUnsaid | OmitRootWithoutProperties => Harm::to(RootUnion | RootWithoutProperties),
        MergeRootUnion | RootUnionGoesTo { .. } | ReadAsTypescript => Harm::to(RootUnion),
        QuoteEnums | KeepStringEnums => Harm::to(NonStringEnum | QuotedEnum | UntypedEnum),
        BooleansAsStrings | BooleansAsBooleans => Harm::to(BooleanSchema),
        GuessTypes => Harm::to(UntypedEnum),
        UntypedAsObject | FillItems(_) => Harm::to(Untyped | ArrayWithoutItems),
        AddItems(_) => Harm::to(ArrayWithoutItems),
        BareObjects => Harm::to(UnionConstraints),
        TypeListsAsBareUnion | TypeListsAsUnion => Harm::to(TypeList),
        BareUnions => Harm::to(UnionConstraints | IndirectBranch),
        ReduceToBasicTypes => {
            Harm { removed: BASIC.complement(), ..Harm::to(TypeList | Untyped | UnionConstraints | IndirectBranch) }
        }
        _ => Harm::default(),
    }
}

impl Route {
    /// The claims of this client and `provider` together, on a schema that is yet to go through the client.
    pub fn claims_with(&self, provider: &Claims) -> Claims {
        let mut claims = provider.clone();
        let own = |subject, standing| Claim { subject, standing, ..self.claim.clone() };
        let lists_const = self.steps.iter().any(|step| matches!(step, ClientStep::ConstAsEnum));
        for step in &self.steps {
            let Harm { mut removed, is_partial, mut keywords, shapes } = harm(step);
            if lists_const {
                removed -= Const;
            }
            keywords |= removed & REWRITABLE;
            for keyword in removed - REWRITABLE {
                if !is_partial {
                    claims.keywords[keyword] = Claim::default();
                }
                if (CONSTRAINTS | HINTS).contains(keyword) {
                    claims.stripped[keyword] = own(Subject::Keyword(keyword), Standing::Stripped);
                }
            }
            if removed.contains(Format) && !is_partial {
                claims.formats.clear();
            }
            for keyword in keywords {
                claims.keywords[keyword] = own(Subject::Keyword(keyword), Standing::Damaged);
            }
            for shape in shapes {
                claims.shapes[shape] = own(Subject::Shape(shape), Standing::Damaged);
            }
            if let ClientStep::RemoveProperty(name) | ClientStep::AddArgument(name) = step {
                let claim = own(Subject::ArgumentName, Standing::Damaged);
                claims.argument_names.push(NameRule { barred: vec![name.clone()], ..NameRule::any(claim) });
            }
        }
        self.leave_room_in(&mut claims.tool_names);
        claims
    }

    /// The provider reads a name behind the client's prefix, and in the client's characters.
    fn leave_room_in(&self, rules: &mut Vec<NameRule>) {
        let names = &self.names;
        for rule in rules.iter_mut() {
            if names.characters.is_some() {
                rule.all = Characters::Any;
            }
            if !names.prefix_is_namespace && !names.prefix.is_empty() {
                rule.first = Characters::Any;
                rule.prefix.clone_from(&names.prefix);
            }
        }
        let mut own =
            NameRule::any(Claim { subject: Subject::ToolName, standing: Standing::Damaged, ..self.claim.clone() });
        own.prefix.clone_from(&names.prefix);
        own.most_characters = names.length.unwrap_or(usize::MAX);
        // Two names that become one would cost a tool.
        if let (Some(characters), Collisions::FirstKept | Collisions::LastKept | Collisions::AllSent) =
            (&names.characters, names.collisions)
        {
            own.all = characters.clone();
        }
        rules.push(own);
    }
}
