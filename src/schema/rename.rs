//! Gives an object's keys other names, wherever its schema speaks of them.

use rustc_hash::FxHashMap;

use super::vocabulary::{DEPENDENCIES, IN_PLACE};
use super::{Builder, walk};
use crate::json::Keyword::*;
use crate::json::{Json, Kind};

impl<'a> Builder<'a> {
    /// `names` leads from the old name to the new one.
    pub fn renamed(&self, schema: Json<'a>, names: &FxHashMap<&str, &'a str>) -> Json<'a> {
        if !schema.is_object() {
            return schema;
        }
        let with_branches = walk::map_schema(self.arena, schema, |keyword, child| {
            if IN_PLACE.contains(keyword) { self.renamed(child, names) } else { child }
        });
        let mut node = self.node(with_branches);
        for member in with_branches.among(Required | PropertyOrdering) {
            node.set(member.keyword, self.renamed_list(member.value, names));
        }
        for member in with_branches.among(DEPENDENCIES | Properties) {
            let entries = walk::map_shared(self.arena, member.value.members(), |entry| {
                let key = names.get(entry.key).unwrap_or(&entry.key);
                Some(entry.with(self.renamed_list(entry.value, names)).renamed(key))
            });
            node.set(member.keyword, Kind::Object(entries).at(member.value.at));
        }
        node.json()
    }

    /// Anything but a list stays as it is.
    fn renamed_list(&self, list: Json<'a>, names: &FxHashMap<&str, &'a str>) -> Json<'a> {
        let Kind::Array(items) = list.kind else { return list };
        let items =
            walk::map_shared(self.arena, items, |name| Some(Kind::String(names.get(name.as_str()?)?).made(name.at)));
        Kind::Array(items).at(list.at)
    }
}
