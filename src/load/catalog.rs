//! The tools that were loaded, from one source or several.

use std::path::PathBuf;
use std::sync::Arc;

use super::content::NotTools;
use super::document::Document;
use super::{Content, FailedServer, LoadError, Source, Tool};

/// The tools that were loaded, in input order. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Catalog {
    tools: Arc<[Tool]>,
    notices: Arc<[String]>,
    paths: Arc<[PathBuf]>,
    failed_servers: Arc<[FailedServer]>,
    /// How many running servers gave a list.
    listed_servers: usize,
}

impl Catalog {
    /// Reads the tools in `bytes`. Messages call the input `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, LoadError> {
        Content::from_bytes(name, bytes)?.into_tools()
    }

    pub(super) fn from_source(source: Source) -> Result<Self, NotTools> {
        let paths = source.path.iter().cloned().collect();
        let document = Document::of(source)?;
        let tools = (0..document.definitions().len()).map(|index| Tool { document: document.clone(), index }).collect();
        Ok(Self { tools, notices: document.notices().into(), paths, ..Self::default() })
    }

    /// Stands for a file of a folder that has no tools.
    pub(super) fn passed_over(path: PathBuf, why: &LoadError) -> Self {
        Self { notices: [format!("passed over: {why}")].into(), paths: [path].into(), ..Self::default() }
    }

    /// The tools.
    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// What was passed over while loading, for the user to read.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// The servers whose tools are missing. While there is one, nothing is exported.
    pub fn failed_servers(&self) -> &[FailedServer] {
        &self.failed_servers
    }

    /// This catalog as if the servers that failed had not been asked.
    pub fn without_failed_servers(&self) -> Self {
        Self { failed_servers: Arc::default(), ..self.clone() }
    }

    pub(crate) fn counted(&self) -> String {
        Tool::counted(self.tools())
    }

    /// Whether several servers were asked, so that each tool is shown with its own.
    pub(crate) fn is_by_server(&self) -> bool {
        self.listed_servers + self.failed_servers.len() > 1
    }

    /// Every file that was read, also those of a folder that had no tools.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The position of the first tool with this name, which may be given as `prefix.name` or `prefix__name`,
    /// behind its namespace or its server. A tool outside any namespace comes before the members of one.
    pub fn position(&self, name: &str) -> Option<usize> {
        let outside = self.tools.iter().position(|tool| tool.namespace().is_none() && tool.is_called(name));
        outside.or_else(|| self.tools.iter().position(|tool| tool.is_called(name)))
    }

    /// Only the tools at these positions.
    #[cfg(feature = "cli")]
    pub(crate) fn part(&self, positions: std::ops::Range<usize>) -> Self {
        Self { tools: self.tools[positions].into(), ..Self::default() }
    }

    /// This catalog with one tool exchanged.
    pub fn with_tool(&self, index: usize, tool: &Tool) -> Self {
        let mut tools = self.tools.to_vec();
        if let Some(old) = tools.get_mut(index) {
            *old = tool.clone();
        }
        Self { tools: tools.into(), ..self.clone() }
    }
}

#[cfg(feature = "live")]
impl Catalog {
    /// Reads the list of the running server `server`. Messages call it `name`.
    pub(crate) fn from_server(
        name: &str,
        server: Arc<super::ConfiguredServer>,
        list: String,
    ) -> Result<Self, LoadError> {
        let mut source = Source::decode_owned(name, list.into_bytes())?;
        source.server = Some(server.name.clone());
        source.configured = Some(server);
        Ok(Self { listed_servers: 1, ..Content::from_source(source)?.into_tools()? })
    }

    /// Only the tools that the server's client takes.
    pub(crate) fn allowed_by(self, server: &super::ConfiguredServer) -> Self {
        let tools: Arc<[_]> = self.tools.iter().filter(|tool| server.allows(tool.name())).cloned().collect();
        let left_out = self.tools.len() - tools.len();
        if left_out == 0 {
            return self;
        }
        let notice =
            format!("{}: its configuration leaves out {}", server.name, crate::text::counted(left_out, "tool"));
        Self { tools, ..self }.with_notices([notice])
    }

    pub(crate) fn with_notices(self, more: impl IntoIterator<Item = String>) -> Self {
        Self { notices: self.notices.iter().cloned().chain(more).collect(), ..self }
    }

    /// Counts the configuration's file among those that were read, so that no output replaces it.
    #[cfg(feature = "cli")]
    pub(crate) fn started_from(self, configuration: &super::Configuration) -> Self {
        Self { paths: self.paths.iter().chain(&configuration.path).cloned().collect(), ..self }
    }
}

impl From<FailedServer> for Catalog {
    fn from(failed: FailedServer) -> Self {
        Self { failed_servers: [failed].into(), ..Self::default() }
    }
}

impl FromIterator<Catalog> for Catalog {
    fn from_iter<I: IntoIterator<Item = Self>>(catalogs: I) -> Self {
        let catalogs: Vec<_> = catalogs.into_iter().collect();
        Self {
            tools: catalogs.iter().flat_map(|catalog| catalog.tools.iter().cloned()).collect(),
            notices: catalogs.iter().flat_map(|catalog| catalog.notices.iter().cloned()).collect(),
            paths: catalogs.iter().flat_map(|catalog| catalog.paths.iter().cloned()).collect(),
            failed_servers: catalogs.iter().flat_map(|catalog| catalog.failed_servers.iter().cloned()).collect(),
            listed_servers: catalogs.iter().map(|catalog| catalog.listed_servers).sum(),
        }
    }
}
