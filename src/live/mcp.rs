//! Asks MCP servers for their tools. No tool is ever called.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use bumpalo::Bump;
use rayon::prelude::*;
use rmcp::model::ProtocolVersion;
use rmcp::service::ClientLifecycleMode;

use super::failure::{ConnectError, Failure, Stage};
use super::pages::{Inbox, List};
use super::session::{Patience, Session};
use super::variables::{self, Filled};
use super::{http, inherited, script, sse, stdio};
use crate::json::Parser;
use crate::load::{Catalog, ConfiguredServer, FailedServer, LoadErrorKind, Secret, Server, Transport};

/// How long a server gets for its whole list.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
/// Servers that run at once. Each holds a few files open, of which some systems allow only 256.
const MOST_AT_ONCE: usize = 24;
/// As much as a main thread has, since each list is also read on its server's thread.
pub(super) const STACK_BYTES: usize = 8 << 20;

/// Every page of the server's `tools/list`. It gives up after `timeout`, or once `cancelled` is set.
pub fn list_tools(server: &Server, timeout: Duration, cancelled: &AtomicBool) -> Result<Catalog, ConnectError> {
    // A server that was given by its address alone has no name but its own.
    let naming = if server.name == server.transport.label() { Naming::Own } else { Naming::Given };
    let catalog = ask(&server.clone().into(), naming, timeout, cancelled)?;
    if catalog.tools().is_empty() {
        return Err(ConnectError { server: server.name.clone(), cause: "it lists no tools".into() });
    }
    Ok(catalog)
}

/// Starts these servers side by side, each as its client would, and gives their tools in the order of `servers`.
///
/// One that fails hides no others: it is among the catalog's [`failed_servers`](Catalog::failed_servers). The catalog
/// may have no tools at all. No server outlives the call.
pub fn list_servers(servers: &[ConfiguredServer], timeout: Duration, cancelled: &AtomicBool) -> Catalog {
    list_servers_watched(servers, timeout, cancelled, |_| {})
}

/// The same, and `on_end` hears of each server that has given its list or failed.
pub(crate) fn list_servers_watched(
    servers: &[ConfiguredServer],
    timeout: Duration,
    cancelled: &AtomicBool,
    on_end: impl Fn(&ConfiguredServer) + Sync,
) -> Catalog {
    let list = |server| {
        let catalog = ask(server, Naming::Given, timeout, cancelled).unwrap_or_else(Catalog::from);
        on_end(server);
        catalog
    };
    let threads = servers.len().clamp(1, MOST_AT_ONCE);
    let catalogs: Vec<_> = match rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(STACK_BYTES).build() {
        Ok(pool) => pool.install(|| servers.par_iter().with_max_len(1).map(list).collect()),
        Err(_) => servers.iter().map(list).collect(),
    };
    catalogs.into_iter().collect()
}

/// Which name a server's tools go by.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Naming {
    Given,
    /// The one that it gives for itself.
    Own,
}

fn ask(
    server: &ConfiguredServer,
    naming: Naming,
    timeout: Duration,
    cancelled: &AtomicBool,
) -> Result<Catalog, FailedServer> {
    let unstarted = |failure: Failure| failure.of(&server.name, str::to_owned);
    if cancelled.load(Ordering::Relaxed) {
        return Err(unstarted(Failure::cancelled()));
    }
    let Some(written) = &server.transport else {
        return Err(unstarted(Failure::new("its entry has neither a command nor an address")));
    };
    let Filled { transport, mut values, missing } = variables::filled_in(server, written).map_err(unstarted)?;
    let patience = Patience { started: tokio::time::Instant::now(), timeout, cancelled };
    let request = Request { server, label: written.label(), transport: &transport, patience };
    let missing: Vec<_> = missing.iter().map(|name| format!("the variable {name} is not set")).collect();
    match request.fetch().and_then(|list| read(server, naming, list)) {
        Ok(catalog) => Ok(catalog.with_notices(missing.iter().map(|note| format!("{}: {note}", server.name)))),
        Err(failure) => {
            if matches!(transport, Transport::Command { .. }) {
                values.extend(inherited::secrets());
            }
            let given = script::left_out_of(&transport);
            let mut failed = failure.of(&server.name, |text| given.masked_with(&values, text));
            if !missing.is_empty() {
                failed.cause += &format!(" ({})", missing.join(", "));
            }
            Err(failed)
        }
    }
}

/// One server's list, which may take several attempts.
struct Request<'a> {
    server: &'a ConfiguredServer,
    /// The program or host as it was written, since a variable in it may be a secret.
    label: String,
    /// With its variables filled in.
    transport: &'a Transport,
    patience: Patience<'a>,
}

impl Request<'_> {
    fn fetch(&self) -> Result<List, Failure> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
        let runtime = runtime.map_err(|error| Failure::quoting("it could not be asked", &error))?;
        let mut outcome = runtime.block_on(self.attempt(ClientLifecycleMode::Initialize));
        if outcome.as_ref().is_err_and(|failure| failure.stage == Stage::HandshakeRefused) {
            // Servers of the newest protocol version have no handshake.
            let discover = ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] };
            match runtime.block_on(self.attempt(discover)) {
                // It is an older server after all, and its refusal says most.
                Err(failure) if failure.stage != Stage::Endless => {}
                second => outcome = second,
            }
        }
        runtime.shutdown_background();
        outcome
    }

    async fn attempt(&self, lifecycle: ClientLifecycleMode) -> Result<List, Failure> {
        let session = Session { lifecycle, patience: self.patience, inbox: Inbox::default() };
        match self.transport {
            Transport::Http { url, headers } => {
                let streamable = http::list(url, headers, session.clone());
                let old = sse::list(url, headers, session);
                if self.server.is_sse { either(old, streamable).await } else { either(streamable, old).await }
            }
            Transport::Command { program, arguments, environment, folder } => {
                let mut command = stdio::command(program, environment, folder.as_deref());
                command.args(arguments.iter().map(Secret::expose));
                for name in &self.server.unset {
                    command.env_remove(name);
                }
                match stdio::start(command) {
                    Ok(child) => stdio::list(child, session).await,
                    Err(error) => Err(Failure::new(format!("`{}` could not be started: {error}", self.label))),
                }
            }
        }
    }
}

/// Tries the other HTTP transport where the first reaches no server, as MCP advises.
async fn either(
    first: impl Future<Output = Result<List, Failure>>,
    second: impl Future<Output = Result<List, Failure>>,
) -> Result<List, Failure> {
    match first.await {
        Err(failure) if failure.stage == Stage::Unreached => match second.await {
            Err(other) if other.stage == Stage::Unreached => Err(failure),
            outcome => outcome,
        },
        outcome => outcome,
    }
}

/// The tools of a list that the server's client takes.
fn read(server: &ConfiguredServer, naming: Naming, mut list: List) -> Result<Catalog, Failure> {
    let own_name = list.own_name.take().filter(|name| naming == Naming::Own && !name.is_empty());
    let mut json = list.into_json();
    // Indented, so that findings have lines. What does not parse is left for the loader to explain.
    if let Ok(indented) = Parser::new(&Bump::new()).document(&json).map(|whole| format!("{whole:#}")) {
        json = indented;
    }
    let mut named = server.clone();
    named.name = own_name.unwrap_or(named.name);
    match Catalog::from_server(&server.name, named.into(), json) {
        Ok(catalog) => Ok(catalog.allowed_by(server)),
        // It may have only prompts or resources.
        Err(error) if matches!(error.kind, LoadErrorKind::NoTools) => {
            Ok(Catalog::default().with_notices([format!("{}: it lists no tools", server.name)]))
        }
        Err(error) => Err(Failure::new(format!("its list {}", error.kind))),
    }
}
