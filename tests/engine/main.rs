//! The library, through its public interface.
#![allow(clippy::unwrap_used, clippy::panic)]

mod advice;
mod cases;
mod compare;
mod generate;
mod limits;
mod loading;
mod locate;
mod mcp;
mod nulls;
mod oracle;
mod pairing;
mod portable;
mod profiles;
mod promises;
mod responses;
mod restoring;
mod routes;
mod rules;
mod secrets;
mod whole;

use serde_json::{Value, json};
use toolprism::{Catalog, Conversion, Converter, Options, Target};

fn catalog(document: &Value) -> Catalog {
    Catalog::from_bytes("test.json", document.to_string().as_bytes()).unwrap()
}

fn response(schema: &Value) -> Catalog {
    catalog(&json!({"response_format": {"name": "answer", "schema": schema}}))
}

fn tool(schema: &Value) -> Catalog {
    catalog(&json!({"name": "tool", "description": "A tool.", "inputSchema": schema}))
}

fn convert_with(schema: &Value, target: &str, options: &Options) -> Conversion {
    Converter::with_options(&tool(schema), &Target::named(target).unwrap(), options).convert(0).unwrap()
}

fn convert(schema: &Value, target: &str) -> Conversion {
    convert_with(schema, target, &Options::default())
}

/// A schema with one required argument, `value`.
fn with_value(schema: Value) -> Value {
    json!({"type": "object", "properties": {"value": schema}, "required": ["value"]})
}

fn sample(name: &str) -> Catalog {
    Catalog::open(format!("{}/samples/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn rules(conversion: &Conversion) -> Vec<&'static str> {
    conversion.rules().map(|(rule, _)| rule.id).collect()
}
