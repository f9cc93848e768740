//! The first step: what the repairs mean on this target, and the spellings that it does not read.

use super::Lowering;
use crate::convert::rules::{keyword_removed, nullable_rewritten};
use crate::json::Keyword::*;
use crate::json::{Json, Member};
use crate::rule::Effect;
use crate::schema::repair::{Flaw, spelling_updated, type_repaired, value_repaired};
use crate::schema::vocabulary::CONSTRAINTS;
use crate::schema::{Node, NormalForm, Shape, spelling};
use crate::target::Claim;

impl<'a> Lowering<'a> {
    pub(super) fn respell(&mut self, normal: &NormalForm<'a>) -> Json<'a> {
        for repair in normal.repairs {
            let claim = self.claim_against(repair.flaw);
            self.notes.add(repair.rule, repair.at, repair.effect, claim, repair.detail);
        }
        let mut root = normal.written.root;
        if normal.has_other_spellings() {
            root = self.rewrite_document(root, Self::respell_node);
        }
        if normal.uses.contains(Schema) { self.drop_older_draft(root) } else { root }
    }

    fn claim_against(&self, flaw: Flaw) -> &'a Claim {
        let dialect = self.dialect;
        match flaw {
            Flaw::Shapes(shapes) => {
                shapes.iter().map(|shape| dialect.shape(shape)).reduce(Claim::or_graver).unwrap_or(Claim::NONE)
            }
            Flaw::Keyword(keyword) => dialect.keyword(keyword),
            Flaw::IllegalNullable if dialect.bars_keyword(Nullable) || dialect.reads_nullable() => {
                dialect.shape(Shape::Illegal)
            }
            Flaw::IllegalNullable if dialect.minds(Shape::StrayNullable) => dialect.shape(Shape::WrongKind),
            Flaw::IllegalNullable => Claim::NONE,
        }
    }

    fn respell_node(&mut self, mut node: Node<'a>) -> Json<'a> {
        for &member in node.members() {
            if member.keyword == Type && spelling::is_upper_case(member.value) {
                self.lower_type_case(&mut node, member);
            } else if spelling::is_quoted_count(&member)
                && let Some(claim) = self.objects_to(Shape::QuotedCount, member.at)
            {
                spelling::unquote_count(&mut node, member);
                self.notes.add_on(&value_repaired::RULE, member, Effect::None, claim);
            }
        }
        self.unquote_enum(&mut node);
        nullable_rewritten::respell(self, node)
    }

    fn lower_type_case(&mut self, node: &mut Node<'a>, member: Member<'a>) {
        let mut claim = self.dialect.shape(Shape::UpperCaseType);
        if node.at == self.input.at {
            claim = claim.or_graver(self.dialect.shape(Shape::RootMalformed));
        }
        if claim.binds {
            spelling::lower_type_case(&self.build, node, member);
            let detail = node.get(Type).map_or("", type_repaired::read_as);
            self.notes.add(&type_repaired::RULE, member.at, Effect::None, claim, detail);
        }
    }

    fn unquote_enum(&mut self, node: &mut Node<'a>) {
        let Some(member) = node.member(Enum) else { return };
        // Where it may be merged or tested, it is quoted again afterwards.
        let stands_alone =
            !node.has_any(CONSTRAINTS - Type - Enum - Minimum - Maximum) && self.uses.is_disjoint(Ref | AllOf | OneOf);
        if (self.dialect.quotes_enums() && stands_alone) || !spelling::unquote_enum(&self.build, node) {
            return;
        }
        if !self.dialect.quotes_enums() {
            spelling::drop_enum_format(node);
        }
        self.notes.add_on(&value_repaired::RULE, member, Effect::None, self.dialect.shape(Shape::QuotedEnum));
    }

    /// A `$schema` of an older draft goes where the target objects, and where it would misread a respelled keyword.
    fn drop_older_draft(&mut self, root: Json<'a>) -> Json<'a> {
        let Some(&member) = root.keyword_member(Schema) else { return root };
        if self.dialect.bars_keyword(Schema) || !spelling::is_older_draft(member.value) {
            return root;
        }
        let claim = match self.objects_to(Shape::OlderDraft, member.at) {
            Some(claim) => claim,
            None if self.notes.has(&spelling_updated::RULE) => Claim::NONE,
            None => return root,
        };
        let mut node = self.build.node(root);
        keyword_removed::remove(self, &mut node, member, claim);
        node.json()
    }
}
