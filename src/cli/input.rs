//! The ways in: files, standard input, live servers and a captured request.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::args::{CaptureArgs, Input};
use super::{Outcome, print, style};
use crate::interrupt::Interrupt;
use crate::live::{Capture, list_tools};
use crate::text::{counted, suggestion};
use crate::{Catalog, LoadErrorKind, Server, save};

impl Input {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.mcp.is_empty() && self.mcp_url.is_empty()
    }

    /// All the tools together.
    pub fn load(&self) -> Result<Catalog> {
        Ok(self.load_each()?.into_iter().collect())
    }

    /// One catalog for each file, and then for each server.
    pub fn load_each(&self) -> Result<Vec<Catalog>> {
        ensure!(!self.is_empty(), "no input: name a file, - for standard input, --mcp COMMAND or --mcp-url URL");
        let mut catalogs = self.files.iter().map(|path| self.open(path)).collect::<Result<Vec<_>>>()?;
        ensure!(
            self.mcp_url.iter().all(|url| url.starts_with("http://") || url.starts_with("https://")),
            "--mcp-url takes an http or https address"
        );
        for address in self.mcp.iter().chain(&self.mcp_url) {
            catalogs.push(self.connect(&Server::from_address(address, &self.header)?)?);
        }
        catalogs.iter().flat_map(Catalog::notices).for_each(|notice| style::say(style::CHANGED, "warning", notice));
        Ok(catalogs)
    }

    fn open(&self, path: &Path) -> Result<Catalog> {
        let loaded = if path == Path::new("-") {
            Catalog::from_reader("standard input", std::io::stdin().lock())
        } else {
            Catalog::open(path)
        };
        let (name, servers) = match loaded {
            Err(crate::LoadError { source_name, kind: LoadErrorKind::Servers(servers), .. }) => (source_name, servers),
            other => return Ok(other?),
        };
        if self.server.is_empty() {
            let list: String =
                servers.iter().map(|server| format!("\n  {}: {}", server.name, server.transport.summary())).collect();
            bail!(
                "{name} is an MCP configuration, and none of its servers was started. Pick one with --server NAME:{list}"
            );
        }
        let connect = |wanted: &String| match servers.iter().find(|server| server.name == *wanted) {
            Some(server) => self.connect(server),
            None => bail!(
                "{name} has no server `{wanted}`{}",
                suggestion(wanted, servers.iter().map(|server| server.name.as_str()))
            ),
        };
        self.server.iter().map(connect).collect()
    }

    fn connect(&self, server: &Server) -> Result<Catalog> {
        let cancelled = Arc::default();
        let _guard = Interrupt::guard(&cancelled);
        Ok(list_tools(server, Duration::from_secs(self.timeout as u64), &cancelled)?)
    }
}

/// The positions of the tools with these names, in the catalog's order; `None` where no name is given.
pub fn chosen(catalog: &Catalog, names: &[String]) -> Result<Option<Vec<usize>>> {
    if let Some(name) = names.iter().find(|name| catalog.position(name).is_none()) {
        bail!("no tool is called `{name}`{}", suggestion(name, catalog.tools().iter().map(|tool| tool.name())));
    }
    let is_chosen = |index: &usize| names.iter().any(|name| catalog.tools()[*index].is_called(name));
    Ok((!names.is_empty()).then(|| (0..catalog.tools().len()).filter(is_chosen).collect()))
}

pub fn capture(args: &CaptureArgs) -> Result<Outcome> {
    let (capture, started) = (Capture::start(args.port)?, Instant::now());
    style::say(
        style::INFO,
        "listening",
        &format!("set your client's base URL to {} and send one request with tools", capture.base_url()),
    );
    let (text, catalog) = loop {
        if let Some(captured) = capture.wait(Duration::from_millis(200)) {
            break captured;
        }
        ensure!(
            args.timeout.is_none_or(|seconds| started.elapsed().as_secs() < seconds.into()),
            "no request with tools came in time"
        );
    };
    style::say(style::GOOD, "captured", &counted(catalog.tools().len(), "tool"));
    match &args.output {
        Some(path) => save::atomically(path, |out| out.write_all(text.as_bytes())).map(|()| Outcome::Clean),
        None => print(|out| out.write_all(text.as_bytes())),
    }
}
