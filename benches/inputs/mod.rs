//! Generated inputs of any size, shaped like what Pydantic and Zod write.
#![allow(dead_code, reason = "each benchmark uses some of them")]

use serde_json::{Value, json};

type Maker = fn(usize) -> Value;

pub const GROWING: [(&str, Maker); 5] = [
    ("tools", tools),
    ("properties", properties),
    ("enum members", members),
    ("branches", branches),
    ("definitions", definitions),
];

fn property(n: usize) -> Value {
    let description = format!("What the argument number {n} is for, in about as many words as a real one would take.");
    match n % 6 {
        0 => json!({"type": "integer", "minimum": 1, "maximum": 100 + n, "default": 20, "description": description}),
        1 => {
            json!({"anyOf": [{"type": "string"}, {"type": "null"}], "default": null, "title": "Text", "description": description})
        }
        2 => {
            json!({"type": "array", "items": {"type": "string", "enum": ["open", "closed"]}, "description": description})
        }
        3 => json!({"type": "string", "const": "fixed", "description": description}),
        _ => json!({"type": "string", "description": description}),
    }
}

fn object(properties: impl Iterator<Item = Value>) -> Value {
    json!({"type": "object", "properties": properties.enumerate().map(|(n, one)| (format!("p{n}"), one)).collect::<Value>(), "required": ["p0"]})
}

fn alone(schema: Value) -> Value {
    json!({"tools": [{"name": "large", "inputSchema": schema}]})
}

pub fn tools(count: usize) -> Value {
    let tool = |n: usize| json!({"name": format!("tool_{n}"), "description": "Does one thing. ".repeat(1 + n % 20), "inputSchema": object((n..n + 2 + n % 9).map(property))});
    json!({"tools": (0..count).map(tool).collect::<Value>()})
}

pub fn properties(count: usize) -> Value {
    alone(object((0..count).map(property)))
}

fn members(count: usize) -> Value {
    alone(object(
        [json!({"enum": (0..count).map(|n| format!("member {n}")).collect::<Value>(), "maxLength": 40})].into_iter(),
    ))
}

fn branches(count: usize) -> Value {
    let branch = |n: usize| object([json!({"const": format!("kind {n}")}), property(n)].into_iter());
    alone(object([json!({"oneOf": (0..count).map(branch).collect::<Value>()})].into_iter()))
}

fn definitions(count: usize) -> Value {
    let mut schema = object((0..count).map(|n| json!({"$ref": format!("#/$defs/d{n}")})));
    schema["$defs"] = (0..count).map(|n| (format!("d{n}"), property(n))).collect();
    alone(schema)
}
