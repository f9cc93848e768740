//! The ways in: files, standard input, live servers and a captured request.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};

use super::args::{CaptureArgs, Input};
use super::output::write_json;
use super::{Outcome, style};
use crate::interrupt::Interrupt;
use crate::live::{Capture, list_tools};
use crate::load::STANDARD_INPUT;
use crate::text::{counted, printable, suggestion};
use crate::{Catalog, LoadError, LoadErrorKind, Server, save};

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
        for notice in catalogs.iter().flat_map(Catalog::notices) {
            style::say(style::CHANGED, "warning", notice);
        }
        Ok(catalogs)
    }

    fn open(&self, path: &Path) -> Result<Catalog> {
        let loaded = if path == Path::new("-") {
            Catalog::from_reader(STANDARD_INPUT, std::io::stdin().lock())
        } else {
            Catalog::open(path)
        };
        match loaded {
            Err(LoadError { source_name, kind: LoadErrorKind::Servers(servers), .. }) => {
                self.connect_to_picked(&source_name, &servers)
            }
            other => Ok(other?),
        }
    }

    /// The tools of those servers of the configuration `name` that `--server` picks.
    fn connect_to_picked(&self, name: &str, servers: &[Server]) -> Result<Catalog> {
        if self.server.is_empty() {
            let line = |server: &Server| format!("{}: {}", server.name, server.transport.summary());
            let list: String = servers.iter().map(|server| format!("\n  {}", printable(&line(server)))).collect();
            bail!(
                "{name} is an MCP configuration, and none of its servers was started. Pick one with --server NAME:{list}"
            );
        }
        let mut catalogs = Vec::new();
        for wanted in &self.server {
            let Some(server) = servers.iter().find(|server| server.name == *wanted) else {
                let names = servers.iter().map(|server| server.name.as_str());
                bail!("{name} has no server `{wanted}`{}", suggestion(wanted, names));
            };
            catalogs.push(self.connect(server)?);
        }
        Ok(catalogs.into_iter().collect())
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

pub fn capture(args: &CaptureArgs, profiles: &[PathBuf]) -> Result<Outcome> {
    let output = args.output.as_deref().filter(|path| *path != Path::new("-"));
    if let Some(output) = output {
        // A request that was captured for nothing would have to be sent again.
        save::spare_inputs(output, profiles.iter().map(PathBuf::as_path))?;
        save::check_writable(output)?;
    }
    let capture = Capture::start(args.port)?;
    let advice = format!("set your client's base URL to {} and send one request with tools", capture.base_url());
    style::say(style::INFO, "listening", &advice);
    let timeout = args.timeout.map_or(Duration::MAX, |seconds| Duration::from_secs(seconds.into()));
    let (text, catalog) = first_with_tools(&capture, timeout)?;
    style::say(style::GOOD, "captured", &counted(catalog.tools().len(), "tool"));
    write_json(output, text.as_bytes())
}

fn first_with_tools(capture: &Capture, timeout: Duration) -> Result<(String, Catalog)> {
    let started = Instant::now();
    while let Some(left) = timeout.checked_sub(started.elapsed())
        && let Some(outcome) = capture.receive(left)
    {
        match outcome {
            Ok(captured) => return Ok(captured),
            Err(refusal) => style::say(style::CHANGED, "turned away", &refusal.to_string()),
        }
    }
    match capture.unfinished() {
        0 => bail!("no request with tools came in time"),
        count => bail!("no request with tools came in time; {} stopped half-way", counted(count, "request")),
    }
}
