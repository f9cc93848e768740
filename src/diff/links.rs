//! Which input nodes belong together, so that selecting one in a view marks the others.

use rustc_hash::FxHashMap;

use crate::json::{Index, Json, Origin};
use crate::load::Tool;
use crate::schema::References;

/// A member or an item of the input. An item has no key, so its `key` is its `value`.
#[derive(Clone, Copy, Debug)]
struct Node {
    key: Origin,
    value: Origin,
    /// The key of the node around it.
    parent: Option<Origin>,
}

/// A `$ref`, and the schema that it names.
#[derive(Clone, Copy, Debug)]
struct Reference {
    key: Origin,
    target: Origin,
}

/// The links of one tool.
#[derive(Clone, Debug, Default)]
pub struct Links {
    /// By the origin of the key, and of the value.
    nodes: FxHashMap<Origin, Node>,
    /// By the origin of the `$ref`, and of the schema that holds it.
    references: FxHashMap<Origin, Reference>,
}

impl Links {
    pub fn new(tool: &Tool) -> Self {
        let mut links = Self::default();
        let Some(schema) = tool.definition().schema else { return links };
        links.add_nodes(schema, schema.at, None);
        links.add_references(schema, &tool.definition().prepared.normal.written.references);
        links
    }

    fn add_nodes(&mut self, value: Json<'_>, key: Origin, parent: Option<Origin>) {
        let node = Node { key, value: value.at, parent };
        self.nodes.insert(key, node);
        self.nodes.insert(value.at, node);
        for member in value.members() {
            self.add_nodes(member.value, member.at, Some(key));
        }
        for item in value.items() {
            self.add_nodes(*item, item.at, Some(key));
        }
    }

    fn add_references(&mut self, schema: Json<'_>, references: &References<'_>) {
        if references.is_empty() {
            return;
        }
        let index = Index::new(schema);
        for link in references.links() {
            let Ok(target) = link.target else { continue };
            let Some((holder, _)) = index.ancestors(link.member.at).next() else { continue };
            let reference = Reference { key: link.member.at, target };
            self.references.insert(reference.key, reference);
            self.references.insert(holder.at, reference);
        }
    }

    /// A node's own origins and, for a reference, those of its use and its definition.
    pub fn related(&self, at: Origin) -> Vec<Origin> {
        let Some(node) = self.nodes.get(&at) else { return vec![at] };
        let mut related = vec![node.key, node.value];
        if let Some(reference) = self.references.get(&node.key).or_else(|| self.references.get(&node.value)) {
            related.push(reference.key);
            if let Some(holder) = self.parent(reference.key).and_then(|key| self.nodes.get(&key)) {
                related.extend([holder.key, holder.value]);
            }
            related.push(reference.target);
        }
        related
    }

    /// The node around this one.
    pub fn parent(&self, at: Origin) -> Option<Origin> {
        self.nodes.get(&at)?.parent
    }
}
