//! The tools that were loaded, from one source or several.

use std::path::PathBuf;
use std::sync::Arc;

use super::document::Document;
use super::{LoadError, Source, Tool};

/// The tools that were loaded, in input order. Cloning is cheap.
#[derive(Clone, Default)]
pub struct Catalog {
    tools: Arc<[Tool]>,
    notices: Arc<[String]>,
    paths: Arc<[PathBuf]>,
}

impl Catalog {
    /// Reads the tools in `bytes`. Messages call the input `name`.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, LoadError> {
        Self::from_source(Source::decode(name, bytes)?)
    }

    /// Reads the list of the running server `server`. Messages call it `name`.
    #[cfg(feature = "live")]
    pub(crate) fn from_server(name: &str, server: &str, list: String) -> Result<Self, LoadError> {
        let mut source = Source::decode_owned(name, list.into_bytes())?;
        source.server = Some(server.to_owned());
        Self::from_source(source)
    }

    pub(super) fn from_source(source: Source) -> Result<Self, LoadError> {
        let paths = source.path.iter().cloned().collect();
        let document = Document::of(source)?;
        let tools = (0..document.definitions().len()).map(|index| Tool { document: document.clone(), index }).collect();
        Ok(Self { tools, notices: document.notices().into(), paths })
    }

    /// Stands for a file of a folder that has no tools.
    pub(super) fn passed_over(path: PathBuf, why: &LoadError) -> Self {
        Self { tools: Arc::default(), notices: [format!("passed over: {why}")].into(), paths: [path].into() }
    }

    /// The tools.
    pub fn tools(&self) -> &[Tool] {
        &self.tools
    }

    /// What was passed over while loading, for the user to read.
    pub fn notices(&self) -> &[String] {
        &self.notices
    }

    /// Every file that was read, also those of a folder that had no tools.
    pub fn paths(&self) -> &[PathBuf] {
        &self.paths
    }

    /// The position of the first tool with this name, which may be given as `namespace.name` or `namespace__name`.
    pub fn position(&self, name: &str) -> Option<usize> {
        self.tools.iter().position(|tool| tool.is_called(name))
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

impl FromIterator<Catalog> for Catalog {
    fn from_iter<I: IntoIterator<Item = Self>>(catalogs: I) -> Self {
        let catalogs: Vec<_> = catalogs.into_iter().collect();
        Self {
            tools: catalogs.iter().flat_map(|catalog| catalog.tools.iter().cloned()).collect(),
            notices: catalogs.iter().flat_map(|catalog| catalog.notices.iter().cloned()).collect(),
            paths: catalogs.iter().flat_map(|catalog| catalog.paths.iter().cloned()).collect(),
        }
    }
}
