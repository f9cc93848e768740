//! The built-in targets, and those that a user adds.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::file::{self, Author};
use super::{Profile, ProfileError};
use crate::text::suggestion;

macro_rules! built_in {
    ($($id:literal)*) => { &[$(($id, include_str!(concat!("../../assets/targets/", $id, ".toml")))),*] };
}

/// The first [`MAIN`] are the ones shown when the user names none.
const BUILT_IN: &[(&str, &str)] = built_in!(
    "gemini" "gemini-json" "vertex" "antigravity" "antigravity-claude" "anthropic" "anthropic-strict" "bedrock" "kiro"
    "openai" "openai-strict" "openai-responses" "azure" "cursor"
    "openai-responses-strict" "azure-strict" "bedrock-strict" "bedrock-nova" "xai" "deepseek" "deepseek-strict"
    "moonshot" "mistral" "fireworks" "vllm" "llama-cpp" "ollama" "openrouter"
);
const MAIN: usize = 14;

/// Each is parsed when first used, so that a command pays only for its own target.
static PARSED: [OnceLock<Result<Target, String>>; BUILT_IN.len()] = [const { OnceLock::new() }; BUILT_IN.len()];

/// One provider's dialect. Cloning is cheap.
#[derive(Clone)]
pub struct Target(Arc<Entry>);

struct Entry {
    profile: Profile,
    /// A user's changes apply to both modes of the API that they extend.
    counterpart: Option<Target>,
}

/// A name that no target has.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownTarget(String);

impl Target {
    fn new(profile: Profile, counterpart: Option<Self>) -> Self {
        Self(Arc::new(Entry { profile, counterpart }))
    }

    /// The built-in target with this id, such as `gemini`.
    pub fn named(id: &str) -> Result<Self, UnknownTarget> {
        Targets::default().get(id)
    }

    /// The profile of a built-in target, to start one's own from.
    pub fn built_in_text(id: &str) -> Result<&'static str, UnknownTarget> {
        BUILT_IN.iter().find(|entry| entry.0 == id).map(|entry| entry.1).ok_or_else(|| Targets::default().unknown(id))
    }

    /// The name that commands use.
    pub fn id(&self) -> &str {
        &self.profile().id
    }

    /// The name that people read.
    pub fn title(&self) -> &str {
        &self.profile().title
    }

    /// The group that it is listed under.
    pub fn provider(&self) -> &str {
        &self.profile().provider
    }

    /// One line on the API that it stands for.
    pub fn about(&self) -> &str {
        &self.profile().about
    }

    /// Whether it takes plain JSON Schema.
    pub fn is_plain(&self) -> bool {
        self.profile().plain
    }

    /// Whether it passes requests on, so that `relay:host` names the rules that apply.
    pub fn is_relay(&self) -> bool {
        self.profile().relay
    }

    pub(crate) fn profile(&self) -> &Profile {
        &self.0.profile
    }

    /// The same API with strict mode the other way.
    pub(crate) fn counterpart(&self) -> Option<Self> {
        self.0.counterpart.clone().or_else(|| Self::named(self.profile().counterpart.as_deref()?).ok())
    }

    /// Targets of the same provider that may take what this one cannot.
    pub fn siblings(&self) -> impl Iterator<Item = Self> {
        self.profile().siblings.iter().filter_map(|id| Self::named(id).ok())
    }

    /// This relay's envelope, with the rules of the host behind it.
    fn relaying(&self, host: &Self) -> Self {
        let relayed = |host: &Self| Profile {
            id: format!("{}:{}", self.id(), host.id()),
            title: format!("{} to {}", self.title(), host.title()),
            provider: self.provider().to_owned(),
            about: format!("The envelope of {}, with the rules of {}.", self.title(), host.title()),
            wire: self.profile().wire.clone(),
            counterpart: None,
            siblings: Vec::new(),
            plain: false,
            ..host.profile().clone()
        };
        Self::new(relayed(host), host.counterpart().map(|other| Self::new(relayed(&other), None)))
    }
}

impl PartialEq for Target {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl fmt::Debug for Target {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.id())
    }
}

/// The built-in targets, and the profiles that a user added.
#[derive(Clone, Debug, Default)]
pub struct Targets {
    added: Vec<Target>,
}

impl Targets {
    /// The target with this id. An added profile hides a built-in one of the same id.
    pub fn get(&self, id: &str) -> Result<Target, UnknownTarget> {
        if let Some(added) = self.added.iter().find(|target| target.id() == id) {
            return Ok(added.clone());
        }
        if let Some((relay, host)) = id.split_once(':') {
            let relay = Some(self.get(relay)?).filter(Target::is_relay).ok_or_else(|| self.unknown(id))?;
            return Ok(relay.relaying(&self.get(host)?));
        }
        let index = BUILT_IN.iter().position(|entry| entry.0 == id).ok_or_else(|| self.unknown(id))?;
        let parsed = PARSED[index].get_or_init(|| {
            let profile =
                file::parse(id, BUILT_IN[index].1, Author::BuiltIn, &|id| Target::named(id).map_err(|error| error.0));
            profile.map(|profile| Target::new(profile, None)).map_err(|error| error.to_string())
        });
        parsed.clone().map_err(UnknownTarget)
    }

    fn unknown(&self, id: &str) -> UnknownTarget {
        let ids = BUILT_IN.iter().map(|entry| entry.0).chain(self.added.iter().map(Target::id));
        UnknownTarget(format!("unknown target `{id}`{}", suggestion(id, ids)))
    }

    /// The fourteen main targets, and those that were added.
    pub fn main(&self) -> Vec<Target> {
        self.listed(&BUILT_IN[..MAIN])
    }

    /// A few targets that differ widely, to compare when the user has chosen none.
    pub fn varied(&self) -> Vec<Target> {
        ["gemini", "anthropic", "openai-strict", "openai-responses"].iter().filter_map(|id| self.get(id).ok()).collect()
    }

    /// Every target.
    pub fn all(&self) -> Vec<Target> {
        self.listed(BUILT_IN)
    }

    /// The targets that were added.
    pub fn added(&self) -> &[Target] {
        &self.added
    }

    fn listed(&self, built_in: &[(&str, &str)]) -> Vec<Target> {
        let shown = built_in.iter().filter(|entry| self.added.iter().all(|added| added.id() != entry.0));
        shown.filter_map(|entry| self.get(entry.0).ok()).chain(self.added.iter().cloned()).collect()
    }

    /// Adds the profile in `text`. Messages call it `name`.
    pub fn add(&mut self, name: &str, text: &str) -> Result<Target, ProfileError> {
        let base = |id: &str| self.get(id).map_err(|error| error.0);
        let profile = file::parse(name, text, Author::User, &base)?;
        let other_base = |id: &str| base(id)?.counterpart().ok_or_else(String::new);
        let other =
            file::parse(name, text, Author::User, &other_base).ok().filter(|other| other.strict != profile.strict);
        let target = Target::new(profile, other.map(|other| Target::new(other, None)));
        self.added.retain(|earlier| earlier.id() != target.id());
        self.added.push(target.clone());
        Ok(target)
    }

    /// Adds the profile in a file.
    pub fn add_file(&mut self, path: &Path) -> Result<Target, ProfileError> {
        let name = path.display().to_string();
        let unreadable =
            |error| ProfileError { source_name: name.clone(), line: 1, cause: format!("cannot be read: {error}") };
        let bytes = std::fs::read(path).map_err(unreadable)?;
        self.add(&name, &encoding_rs::UTF_8.decode(&bytes).0)
    }
}
