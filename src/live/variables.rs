//! Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}` from the environment, as clients do.

use super::failure::Failure;
use crate::load::{Secret, Transport};

pub(super) fn filled_in(transport: &Transport) -> Result<Transport, Failure> {
    Ok(match transport {
        Transport::Command { program, arguments, environment, folder } => Transport::Command {
            program: text(program)?,
            arguments: arguments.iter().map(secret).collect::<Result<_, _>>()?,
            environment: pairs(environment)?,
            folder: folder.clone(),
        },
        Transport::Http { url, headers } => Transport::Http { url: secret(url)?, headers: pairs(headers)? },
    })
}

fn pairs(pairs: &[(String, Secret)]) -> Result<Vec<(String, Secret)>, Failure> {
    pairs.iter().map(|(name, value)| Ok((name.clone(), secret(value)?))).collect()
}

fn secret(secret: &Secret) -> Result<Secret, Failure> {
    text(secret.expose()).map(Secret::new)
}

fn text(mut rest: &str) -> Result<String, Failure> {
    let mut filled = String::new();
    while let Some((before, inside)) = rest.split_once("${")
        && let Some((reference, after)) = inside.split_once('}')
    {
        filled += before;
        filled += &value_of(reference)?;
        rest = after;
    }
    Ok(filled + rest)
}

fn value_of(reference: &str) -> Result<String, Failure> {
    let (name, default) = match reference.split_once(":-") {
        Some((name, default)) => (name, Some(default.to_owned())),
        None => (reference, None),
    };
    let value = std::env::var(name.trim_start_matches("env:")).ok().or(default);
    value.ok_or_else(|| Failure::new(format!("its configuration needs the variable {name}, which is not set")))
}
