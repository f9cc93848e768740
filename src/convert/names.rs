//! Names that a target refuses: renamed the same way on every run, without collisions.

use std::borrow::Cow;

use rustc_hash::{FxHashMap, FxHashSet};

use super::rules::{Example, Rule};
use super::{Effect, Options, Pass};
use crate::json::Keyword::*;
use crate::json::{Json, Keywords, Kind, Member};
use crate::load::{Tool, ToolKind};
use crate::schema::vocabulary::IN_PLACE;
use crate::schema::walk;
use crate::target::{Basis, NameRule, Profile, Shape, Standing};

pub(crate) static TOOL_RENAMED: Rule = Rule {
    id: "tool-renamed",
    label: "renamed",
    did: "the tool is sent as `{}`",
    what: "Renames a tool whose name is refused or taken, and a namespace's member to `<namespace>__<name>`. \
           A name that is too long or would collide ends in a hash of the original, and one in another script \
           is repeated in the description. Restore maps it back.",
    why: "Cutting names short can make two tools one.",
    example: Example::Input("anthropic", r#"{"name":"files.read","inputSchema":{"type":"object","properties":{}}}"#),
};

pub(crate) static ARGUMENT_RENAMED: Rule = Rule {
    id: "argument-renamed",
    label: "renamed",
    did: "it is sent as `{}`",
    what: "Renames a top-level argument whose name is refused. A name in another script is repeated in the \
           description. Restore maps it back.",
    why: "Anthropic checks the keys of the root's `properties`, and its error does not say which one failed.",
    example: Example::Input("anthropic", r#"{"type":"object","properties":{"filter[city]":{"type":"string"}}}"#),
};

/// A tool's name on the wire, where it differs from the one that was written.
#[derive(Clone, Debug)]
pub(crate) struct NewName {
    pub name: String,
    pub is_duplicate: bool,
}

fn binding<'r>(rules: &'r [NameRule], options: &Options) -> Vec<&'r NameRule> {
    let least = if options.cautious { Standing::AtRisk } else { Standing::Precaution };
    rules.iter().filter(|rule| rule.basis.standing >= least).collect()
}

/// FNV-1a. Callers store the names that it gives, so it must never change.
fn stable_hash(text: &str) -> u32 {
    text.bytes().fold(0x811c_9dc5, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

/// Whether a new name lacks letters that told the model what the old one was for.
pub(super) fn loses_letters(old: &str, new: &str) -> bool {
    old.chars().any(|letter| !letter.is_ascii() && letter.is_alphabetic() && !new.contains(letter))
}

/// Hands out names that the rules take and that nobody has yet.
struct Namer<'r, 'n> {
    rules: Vec<&'r NameRule>,
    taken: FxHashSet<Cow<'n, str>>,
    attempts: FxHashMap<String, usize>,
}

impl Namer<'_, '_> {
    fn takes(&self, name: &str) -> bool {
        self.rules.iter().all(|rule| rule.takes(name))
    }

    fn fresh(&mut self, original: &str) -> String {
        let allowed = |c: char| self.rules.iter().all(|rule| NameRule::takes_char(rule.rest, c));
        let starts = |c: char| self.rules.iter().all(|rule| NameRule::takes_char(rule.first, c));
        let mut stem: String = original.chars().map(|c| if allowed(c) { c } else { '_' }).collect();
        if !stem.starts_with(starts) {
            stem.insert(0, if starts('_') && !stem.is_empty() { '_' } else { 't' });
        }
        let most = self.rules.iter().map(|rule| rule.most).min().unwrap_or(usize::MAX);
        let is_repeat = self.takes(original);
        let attempt = self.attempts.entry(original.to_owned()).or_default();
        loop {
            let suffix = match *attempt {
                // A name in another script would be nothing but underscores.
                0 if stem.chars().count() <= most && stem.contains(char::is_alphanumeric) => String::new(),
                count if is_repeat => format!("_{}", count + 1),
                count => format!("_{:08x}", stable_hash(original).wrapping_add(count.saturating_sub(1) as u32)),
            };
            *attempt += 1;
            let name = stem.chars().take(most.saturating_sub(suffix.len())).collect::<String>() + &suffix;
            let is_barred = self.rules.iter().any(|rule| rule.barred.contains(&name));
            if !is_barred && self.taken.insert(name.clone().into()) {
                return name;
            }
        }
    }
}

/// The new names, by position in the catalog. Names that are fine as written are served first.
pub(crate) fn tool_names(tools: &[Tool], profile: &Profile, options: &Options) -> FxHashMap<usize, NewName> {
    let taken = FxHashSet::with_capacity_and_hasher(tools.len(), Default::default());
    let mut namer = Namer { rules: binding(&profile.tool_names, options), taken, attempts: FxHashMap::default() };
    let native = profile.wire.native_tools;
    let (mut names, mut waiting) = (FxHashMap::default(), Vec::new());
    let mut in_namespaces = FxHashSet::default();
    let named =
        tools.iter().enumerate().filter(|(_, tool)| matches!(tool.kind(), ToolKind::Function | ToolKind::Custom));
    let (plain, members): (Vec<_>, Vec<_>) = named.partition(|(_, tool)| tool.namespace().is_none());
    for (index, tool) in plain.into_iter().chain(members) {
        let name = if native { tool.name().into() } else { tool.definition().flat_name() };
        let is_legal = namer.takes(&name);
        let is_free = match tool.namespace().filter(|_| native) {
            Some(namespace) => {
                namer.taken.insert(name.clone());
                in_namespaces.insert((namespace, tool.name()))
            }
            None => is_legal && namer.taken.insert(name.clone()),
        };
        if !is_free || !is_legal {
            waiting.push((index, name));
        } else if name != tool.name() {
            names.insert(index, NewName { name: name.into_owned(), is_duplicate: false });
        }
    }
    for (index, name) in waiting {
        names.insert(index, NewName { is_duplicate: namer.takes(&name), name: namer.fresh(&name) });
    }
    names
}

impl<'a> Pass<'a> {
    /// The gravest rule that `name` breaks.
    fn broken_rule(rules: &'a [NameRule], name: &str) -> Option<&'a Basis> {
        rules.iter().filter(|rule| !rule.takes(name)).map(|rule| &rule.basis).max_by_key(|basis| basis.standing)
    }

    pub fn note_tool_name(&mut self, tool: &'a Tool, new: Option<&'a NewName>) -> &'a str {
        let (at, rules) = (tool.definition().name_at, &self.profile.tool_names);
        let Some(new) = new else {
            Self::broken_rule(rules, tool.name()).inspect(|basis| self.warn(basis, at, ""));
            return tool.name();
        };
        let basis = if new.is_duplicate {
            Some(self.profile.shape(Shape::DuplicateName))
        } else {
            Self::broken_rule(rules, tool.name())
        };
        self.note(&TOOL_RENAMED, at, Effect::None, basis.unwrap_or(&self.profile.envelope), &new.name);
        &new.name
    }

    /// Renames the root's properties, and gives the old and new names.
    pub fn rename_arguments(&mut self, root: Json<'a>) -> (Json<'a>, Vec<(&'a str, &'a str)>) {
        let rules = &self.profile.argument_names;
        let mut refused = Vec::new();
        for property in root.properties().iter().filter(|_| !rules.is_empty()) {
            let basis = Self::broken_rule(rules, property.key)
                .and_then(|basis| self.objection(basis, property.at, property.key));
            refused.extend(basis.map(|basis| (property, basis)));
        }
        if refused.is_empty() {
            return (root, Vec::new());
        }
        let taken =
            root.properties().iter().map(|property| property.key).chain(root.required()).map(Cow::from).collect();
        let mut namer = Namer { rules: binding(rules, self.options), taken, attempts: FxHashMap::default() };
        // Rules about the names themselves would now judge the new ones.
        let judges_names = root.keywords().meets(Keywords::of(&[PatternProperties, PropertyNames, Ref, Enum, Const]));
        let mut renames = Vec::new();
        for (property, basis) in refused {
            let name = self.text(&namer.fresh(property.key));
            self.note(&ARGUMENT_RENAMED, property.at, Effect::Drifted.when(judges_names), basis, name);
            renames.push((property.key, name));
        }
        let names = renames.iter().copied().collect();
        (self.renamed(self.with_lost_names_described(root, &names), &names).kind.made(root.at), renames)
    }

    fn with_lost_names_described(&self, root: Json<'a>, names: &FxHashMap<&'a str, &'a str>) -> Json<'a> {
        let Some(properties) = root.keyword(Properties) else { return root };
        let described = walk::map_shared(self.arena, properties.members(), |property| {
            names.get(property.key).filter(|new| loses_letters(property.key, new))?;
            let mut node = self.node(property.value);
            // Not every target takes a description beside a reference or a union.
            if !node.has(Type) || node.has_any(Keywords::of(&[Ref, AnyOf])) {
                return None;
            }
            node.remark(Member::made("name", Kind::String(property.key).made(property.at)));
            self.write_description(&mut node);
            Some(property.with(node.json()))
        });
        self.node(root).with(Properties, Kind::Object(described).at(properties.at)).json()
    }

    /// `schema` with names changed wherever they mean a key of the same object.
    pub fn renamed(&self, schema: Json<'a>, names: &FxHashMap<&'a str, &'a str>) -> Json<'a> {
        let list = |list: Json<'a>| {
            let name = |name: &Json<'a>| names.get(name.as_str()?).map(|new| Kind::String(new).made(name.at));
            if list.is_array() {
                Kind::Array(walk::map_shared(self.arena, list.items(), name)).at(list.at)
            } else {
                list
            }
        };
        let mut node = self.node(walk::map_schema(self.arena, schema, |keyword, child| {
            if IN_PLACE.has(keyword) { self.renamed(child, names) } else { child }
        }));
        node.edit(|member| {
            let entry = |entry: &Member<'a>| {
                Some(Member { key: names.get(entry.key).unwrap_or(&entry.key), ..entry.with(list(entry.value)) })
            };
            Some(match member.keyword {
                Required | PropertyOrdering => member.with(list(member.value)),
                Properties | DependentRequired | DependentSchemas | Dependencies => member.with(
                    Kind::Object(walk::map_shared(self.arena, member.value.members(), entry)).at(member.value.at),
                ),
                _ => member,
            })
        });
        if schema.is_object() { node.json() } else { schema }
    }
}
