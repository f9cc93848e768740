//! An independent reading of what a schema takes: the `jsonschema` crate, with the dialects spelled out by hand.

use serde_json::{Map, Value, json};

pub struct Oracle {
    schema: Value,
    literal: jsonschema::Validator,
    /// With `additionalProperties: false` taken off objects that list a property, which verdicts ignore.
    opened: jsonschema::Validator,
    /// With it put on them.
    closed: jsonschema::Validator,
}

fn rewritten(schema: &Value, change: &dyn Fn(Map<String, Value>) -> Value) -> Value {
    let Some(node) = schema.as_object() else { return schema.clone() };
    let child = |(key, value): (&String, &Value)| {
        let value = match (key.as_str(), value) {
            ("properties" | "patternProperties" | "$defs" | "definitions", Value::Object(named)) => {
                named.iter().map(|(name, one)| (name, rewritten(one, change))).collect()
            }
            ("anyOf" | "any_of" | "oneOf" | "allOf" | "prefixItems", Value::Array(parts)) => {
                parts.iter().map(|one| rewritten(one, change)).collect()
            }
            ("items" | "not" | "if" | "then" | "else" | "contains" | "additionalProperties" | "propertyNames", _) => {
                rewritten(value, change)
            }
            ("unevaluatedProperties" | "unevaluatedItems", _) => rewritten(value, change),
            _ => value.clone(),
        };
        (key.clone(), value)
    };
    change(node.iter().map(child).collect())
}

fn plain(mut node: Map<String, Value>) -> Value {
    node.remove("$schema");
    if let Some(branches) = node.remove("any_of") {
        node.insert("anyOf".into(), branches);
    }
    if let Some(Value::String(name)) = node.get_mut("type") {
        *name = name.to_lowercase();
    }
    let is_scalar = node.get("type").is_some_and(|name| name == "integer" || name == "number" || name == "boolean");
    let is_quoted = node.get("format").is_some_and(|name| name == "enum") || is_scalar;
    if let (true, Some(Value::Array(members))) = (is_quoted, node.get_mut("enum"))
        && let Some(values) = members.iter().map(|member| serde_json::from_str(member.as_str()?).ok()).collect()
    {
        *members = values;
    }
    if node.remove("nullable") != Some(json!(true)) {
        return node.into();
    }
    // Keywords that null passes anyway stay in place, so that pointers into them still resolve.
    let general = ["type", "enum", "const", "anyOf", "oneOf", "allOf", "not", "if", "then", "$ref"];
    let moved: Map<_, _> = general.iter().filter_map(|key| node.remove_entry(*key)).collect();
    node.insert("anyOf".into(), json!([moved, {"type": "null"}]));
    node.into()
}

impl Oracle {
    pub fn new(schema: &Value) -> Self {
        let with = |closed: Option<bool>| {
            let change = |mut node: Map<String, Value>| {
                let lists = node.get("properties").and_then(Value::as_object).is_some_and(|listed| !listed.is_empty());
                match closed.filter(|_| {
                    lists && node.get("additionalProperties").is_none_or(|rest| rest.is_boolean() || *rest == json!({}))
                }) {
                    Some(true) => node.insert("additionalProperties".into(), false.into()),
                    Some(false) if node.get("additionalProperties") == Some(&json!(false)) => {
                        node.remove("additionalProperties")
                    }
                    _ => None,
                };
                plain(node)
            };
            jsonschema::draft202012::options()
                .should_validate_formats(false)
                .build(&rewritten(schema, &change))
                .unwrap_or_else(|error| panic!("{error}: {schema}"))
        };
        Self { schema: schema.clone(), literal: with(None), opened: with(Some(false)), closed: with(Some(true)) }
    }

    pub fn takes(&self, call: &Value) -> bool {
        self.literal.is_valid(call)
    }

    /// `None` where the answer turns on keys that nothing lists.
    pub fn takes_regardless(&self, call: &Value) -> Option<bool> {
        Some(self.takes(call))
            .filter(|takes| *takes == self.opened.is_valid(call) && *takes == self.closed.is_valid(call))
    }

    /// Whether `arrived` is `call`, but for nulls that may be left out and are their property's default.
    pub fn is_same_call(&self, call: &Value, arrived: &Value) -> bool {
        call == arrived || (self.takes(arrived) && self.lacks_only_defaults(vec![&self.schema], call, arrived))
    }

    /// `schemas` are all that may describe the value.
    fn lacks_only_defaults(&self, schemas: Vec<&Value>, given: &Value, arrived: &Value) -> bool {
        let schemas = self.with_parts(schemas);
        match (given, arrived) {
            (Value::Object(given), Value::Object(arrived)) => {
                let is_kept = |(key, value): (&String, &Value)| {
                    let own =
                        schemas.iter().filter_map(|one| one["properties"].get(key).or(one.get("additionalProperties")));
                    let has_null_default = |one: &&Value| one.get("default") == Some(&Value::Null);
                    match arrived.get(key) {
                        Some(arrived) => self.lacks_only_defaults(own.collect(), value, arrived),
                        None => value.is_null() && self.with_parts(own.collect()).iter().any(has_null_default),
                    }
                };
                arrived.keys().all(|key| given.contains_key(key)) && given.iter().all(is_kept)
            }
            (Value::Array(given), Value::Array(arrived)) if given.len() == arrived.len() => {
                (0..given.len()).all(|at| {
                    let own = schemas.iter().filter_map(|one| one["prefixItems"].get(at).or(one.get("items")));
                    self.lacks_only_defaults(own.collect(), &given[at], &arrived[at])
                })
            }
            _ => given == arrived,
        }
    }

    /// `schemas`, their branches, and what they refer to.
    fn with_parts<'s>(&'s self, mut waiting: Vec<&'s Value>) -> Vec<&'s Value> {
        let mut all: Vec<&Value> = Vec::new();
        while let Some(schema) = waiting.pop() {
            if !all.iter().any(|known| std::ptr::eq(*known, schema)) {
                all.push(schema);
                waiting.extend(["anyOf", "oneOf", "allOf"].iter().filter_map(|key| schema[key].as_array()).flatten());
                waiting.extend(["then", "else"].iter().filter_map(|key| schema.get(key)));
                waiting.extend(schema["$ref"].as_str().and_then(|to| self.schema.pointer(&to[1..])));
            }
        }
        all
    }
}
