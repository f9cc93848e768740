//! The portable list: plain JSON Schema in MCP's envelope, which each of its members takes as it is written.

use super::{Claim, Claims, Standing, Subject, Target};
use crate::json::Keyword;
use crate::schema::Shape;
use crate::schema::vocabulary::SECTIONS;

pub(crate) const ID: &str = "portable";

/// The members where the user names none.
pub(crate) const USUAL_MEMBERS: &[&str] = &[
    "gemini",
    "gemini-json",
    "anthropic",
    "bedrock",
    "openai",
    "openai-responses",
    "azure",
    "gemini-cli",
    "claude-code",
    "codex",
    "opencode:gemini",
    "opencode:openai",
    "opencode:anthropic",
    "litellm:gemini",
    "litellm:anthropic",
    "litellm:bedrock",
    "litellm:openai",
];

/// What a list can do without, where a client punishes a large schema more than that would cost.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Saving {
    /// Bounds are not repeated in descriptions.
    Repeats,
    /// Nor are references written out for a client's sake.
    Inlining,
}

/// The claims of `mcp` and of all members together.
pub(super) fn claims(mcp: &Target, members: &[Target]) -> Claims {
    let mut claims = mcp.demands();
    for member in members {
        claims = claims.intersection(&member.demands());
    }
    // Whatever the members would let pass, the list is read by validators too.
    let illegal = &mcp.demands().shapes[Shape::Illegal];
    let bar = |claim: &mut Claim, subject| {
        if claim.standing < Standing::Precaution {
            *claim = Claim { standing: Standing::Precaution, ..illegal.clone() };
        }
        claim.subject = subject;
    };
    bar(&mut claims.keywords[Keyword::Nullable], Subject::Keyword(Keyword::Nullable));
    bar(&mut claims.shapes[Shape::QuotedEnum], Subject::Shape(Shape::QuotedEnum));
    claims
}

/// `claims` with the saving; `None` where that saves nothing, or a provider forbids it.
pub(super) fn lightened(claims: &Claims, members: &[Target], saving: Saving) -> Option<Claims> {
    let mut lighter = Claims { stripped: Default::default(), ..claims.clone() };
    if saving == Saving::Repeats {
        return Some(lighter);
    }
    let bars_references = |member: &Target| member.demands().keywords[Keyword::Ref].standing >= Standing::Precaution;
    let barring: Vec<_> = members.iter().filter(|member| bars_references(member)).collect();
    if barring.is_empty() || barring.iter().any(|member| !member.is_route()) {
        return None;
    }
    for keyword in SECTIONS | Keyword::Ref {
        lighter.keywords[keyword] = Claim::default();
    }
    Some(lighter)
}
