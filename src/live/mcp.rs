//! Asks an MCP server for its tools. No tool is ever called.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use bumpalo::Bump;
use rmcp::model::ProtocolVersion;
use rmcp::service::ClientLifecycleMode;

use super::failure::{ConnectError, Failure, Stage};
use super::pages::{Inbox, List};
use super::session::{Patience, Session};
use super::{http, stdio, variables};
use crate::json::Parser;
use crate::load::{Catalog, LoadErrorKind, Secret, Server, Transport};

/// How long a server gets for its whole list.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);

/// Every page of the server's `tools/list`. It gives up after `timeout`, or once `cancelled` is set.
pub fn list_tools(server: &Server, timeout: Duration, cancelled: &AtomicBool) -> Result<Catalog, ConnectError> {
    let error =
        |failure: Failure, given: &Transport| ConnectError { server: server.name.clone(), cause: failure.cause(given) };
    let transport = variables::filled_in(&server.transport).map_err(|failure| error(failure, &server.transport))?;
    let patience = Patience { started: tokio::time::Instant::now(), timeout, cancelled };
    let catalog = fetch(&transport, patience).and_then(|list| read(server, list));
    catalog.map_err(|failure| error(failure, &transport))
}

fn fetch(transport: &Transport, patience: Patience<'_>) -> Result<List, Failure> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Failure::quoting("it could not be asked", &error))?;
    let mut outcome = runtime.block_on(attempt(transport, ClientLifecycleMode::Initialize, patience));
    if outcome.as_ref().is_err_and(|failure| failure.stage == Stage::HandshakeRefused) {
        // Servers of the newest protocol version have no handshake.
        let discover = ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] };
        match runtime.block_on(attempt(transport, discover, patience)) {
            // It is an older server after all, and its refusal says most.
            Err(failure) if failure.stage != Stage::Endless => {}
            second => outcome = second,
        }
    }
    runtime.shutdown_background();
    outcome
}

async fn attempt(
    transport: &Transport,
    lifecycle: ClientLifecycleMode,
    patience: Patience<'_>,
) -> Result<List, Failure> {
    let session = Session { lifecycle, patience, inbox: Inbox::default() };
    match transport {
        Transport::Http { url, headers } => http::list(url, headers, session).await,
        Transport::Command { program, arguments, environment, folder } => {
            let mut command = stdio::command(program);
            command.args(arguments.iter().map(Secret::expose));
            command.envs(environment.iter().map(|(name, value)| (name, value.expose())));
            if let Some(folder) = folder {
                command.current_dir(folder);
            }
            match stdio::start(command) {
                Ok(child) => stdio::list(child, session).await,
                Err(error) => Err(Failure::new(format!("`{}` could not be started: {error}", transport.label()))),
            }
        }
    }
}

fn read(server: &Server, mut list: List) -> Result<Catalog, Failure> {
    // A server that was given by its address alone has no name but its own.
    let is_unnamed = server.name == server.transport.label();
    let own_name = list.own_name.take().filter(|name| is_unnamed && !name.is_empty());
    let server_name = own_name.as_deref().unwrap_or(&server.name);
    let mut json = list.into_json();
    // Indented, so that findings have lines. What does not parse is left for the loader to explain.
    if let Ok(indented) = Parser::new(&Bump::new()).document(&json).map(|whole| format!("{whole:#}")) {
        json = indented;
    }
    Catalog::from_server(&server.name, server_name, json).map_err(|error| match error.kind {
        LoadErrorKind::NoTools => Failure::new("it lists no tools"),
        kind => Failure::new(format!("its list {kind}")),
    })
}
