//! The built-in targets, and those that a user adds.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use enum_map::EnumMap;
use indexmap::IndexSet;

use super::file::{Author, Reader};
use super::{Caution, Claims, Dialect, Owner, Profile, ProfileError, Route, Saving, portable};
use crate::text::suggestion;

macro_rules! built_in {
    ($($id:literal)*) => { &[$(BuiltIn { id: $id, text: include_str!(concat!("../../assets/targets/", $id, ".toml")) }),*] };
}

struct BuiltIn {
    id: &'static str,
    text: &'static str,
}

/// The first [`MAIN`] are the ones shown when the user names none.
const BUILT_IN: &[BuiltIn] = built_in!(
    "gemini" "gemini-json" "vertex" "antigravity" "antigravity-claude" "anthropic" "anthropic-strict" "bedrock" "kiro"
    "openai" "openai-strict" "openai-responses" "azure" "cursor"
    "openai-responses-strict" "azure-strict" "bedrock-strict" "bedrock-nova" "xai" "deepseek" "deepseek-strict"
    "moonshot" "mistral" "fireworks" "vllm" "llama-cpp" "ollama" "openrouter" "mcp"
);
const MAIN: usize = 14;
/// The group that routes are listed under.
const CLIENTS: &str = "Clients";
const MCP: &str = "mcp";

/// Each is parsed when first used, so that a command pays only for its own target.
static PARSED: [OnceLock<Result<Target, UnknownTarget>>; BUILT_IN.len()] = [const { OnceLock::new() }; BUILT_IN.len()];

/// One provider's dialect. Cloning is cheap.
#[derive(Clone)]
pub struct Target(Arc<Shared>);

struct Shared {
    profile: Profile,
    dialects: EnumMap<Caution, OnceLock<Dialect>>,
    /// A user's changes apply to both modes of the API that they extend.
    counterpart: Option<Target>,
    /// The siblings that are the user's own profiles.
    added_siblings: Vec<Target>,
    route: Option<Arc<Route>>,
    /// The targets that read what a route's client sends, the usual one first.
    providers: Vec<Target>,
    /// The targets and routes that a portable list is for.
    members: Vec<Target>,
    /// The same list with ever more left out.
    lighter: Vec<(Saving, Target)>,
}

impl Shared {
    fn new(profile: Profile, counterpart: Option<Target>) -> Self {
        Self {
            profile,
            dialects: EnumMap::default(),
            counterpart,
            added_siblings: Vec::new(),
            route: None,
            providers: Vec::new(),
            members: Vec::new(),
            lighter: Vec::new(),
        }
    }
}

/// A name that no target has.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct UnknownTarget(String);

impl Target {
    fn new(profile: Profile, counterpart: Option<Self>) -> Self {
        Self(Arc::new(Shared::new(profile, counterpart)))
    }

    /// The built-in target with this id, such as `gemini`.
    pub fn named(id: &str) -> Result<Self, UnknownTarget> {
        Targets::default().get(id)
    }

    /// The profile of a built-in target, to start one's own from. For a route, its client's data file.
    pub fn built_in_text(id: &str) -> Result<&'static str, UnknownTarget> {
        if let Some(text) = Route::text_of(id) {
            return Ok(text);
        }
        Ok(BUILT_IN[Targets::default().built_in_position(id)?].text)
    }

    /// A target that takes only what both this one and `other` take, in this one's envelope.
    pub fn and(&self, other: &Self) -> Self {
        let profile = Profile {
            id: format!("{}+{}", self.id(), other.id()),
            title: format!("{} + {}", self.title(), other.title()),
            provider: self.provider().to_owned(),
            about: format!("What both {} and {} take.", self.title(), other.title()),
            strict: self.profile().strict,
            wire: self.profile().wire.clone(),
            envelope: self.profile().envelope.clone(),
            claims: self.demands().intersection(&other.demands()),
            ..Profile::default()
        };
        Self::new(profile, None)
    }

    /// A `tools/list` result that each of these targets and routes takes as it is written.
    pub fn portable(members: &[Self]) -> Result<Self, UnknownTarget> {
        let mcp = Self::named(MCP)?;
        let ids: Vec<_> = members.iter().map(Self::id).collect();
        let profile = |claims| Profile {
            id: portable::ID.to_owned(),
            title: "Portable list".to_owned(),
            provider: mcp.provider().to_owned(),
            about: format!("One MCP list that works for {}", ids.join(", ")),
            wire: mcp.profile().wire.clone(),
            envelope: mcp.profile().envelope.clone(),
            claims,
            ..Profile::default()
        };
        let claims = portable::claims(&mcp, members);
        let mut lighter = Vec::new();
        for saving in [Saving::Repeats, Saving::Inlining] {
            lighter.extend(
                portable::lightened(&claims, members, saving).map(|claims| (saving, Self::new(profile(claims), None))),
            );
        }
        Ok(Self(Arc::new(Shared { members: members.to_vec(), lighter, ..Shared::new(profile(claims), None) })))
    }

    /// The targets and routes that a portable list is for; empty for any other target.
    pub fn members(&self) -> &[Self] {
        &self.0.members
    }

    pub(crate) fn lighter(&self) -> &[(Saving, Self)] {
        &self.0.lighter
    }

    /// What to export for this target: itself, or for a route the list that comes through it whole.
    pub fn for_export(&self) -> Self {
        if self.is_route() {
            Self::portable(std::slice::from_ref(self)).unwrap_or_else(|_| self.clone())
        } else {
            self.clone()
        }
    }

    /// What it asks of a schema that is written for it among others.
    pub(super) fn demands(&self) -> Claims {
        let own = &self.profile().claims;
        let claims = self.route().map_or_else(|| own.clone(), |route| route.claims_with(own));
        claims.owned_by(Owner { id: self.id().to_owned(), title: self.title().to_owned() })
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

    /// Whether it stands for MCP's clients, which only the tools of an MCP list ever meet.
    pub(crate) fn is_mcp(&self) -> bool {
        self.id() == MCP
    }

    /// Whether it passes requests on, so that `relay:host` names the rules that apply.
    pub fn is_relay(&self) -> bool {
        self.profile().relay
    }

    /// Whether it is a client with a provider, and so predicts what that client sends.
    pub fn is_route(&self) -> bool {
        self.0.route.is_some()
    }

    pub(crate) fn route(&self) -> Option<&Arc<Route>> {
        self.0.route.as_ref()
    }

    /// The one of a route's providers that has this id; for any other target, itself.
    pub(crate) fn provider_named(&self, id: &str) -> &Self {
        self.0.providers.iter().find(|provider| provider.id() == id).unwrap_or(self)
    }

    /// The title of whoever accepts or refuses a declaration.
    pub(crate) fn provider_title(&self) -> &str {
        self.0.providers.first().unwrap_or(self).title()
    }

    /// Slips in its profile that do not keep it from working, such as a sibling that does not exist.
    pub fn warnings(&self) -> &[String] {
        &self.profile().warnings
    }

    pub(crate) fn dialect(&self, caution: Caution) -> &Dialect {
        self.0.dialects[caution].get_or_init(|| Dialect::compile(&self.profile().claims, caution))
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
        let added = Targets { added: self.0.added_siblings.clone() };
        self.profile().siblings.iter().filter_map(move |id| added.get(id).ok())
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
    /// The target with this id. An added profile hides a built-in one of the same id, and `a+b` is [`Target::and`].
    pub fn get(&self, id: &str) -> Result<Target, UnknownTarget> {
        if let Some(added) = self.added.iter().find(|target| target.id() == id) {
            return Ok(added.clone());
        }
        if id == portable::ID {
            return self.portable(&[]);
        }
        if let Some(route) = self.route(id) {
            return route;
        }
        let mut members = id.split('+');
        let mut all = self.relayed(members.next().unwrap_or(id))?;
        for member in members {
            all = all.and(&self.relayed(member)?);
        }
        Ok(all)
    }

    /// The [portable list](Target::portable) for these targets and routes, or for the usual seventeen if there are none.
    pub fn portable(&self, ids: &[String]) -> Result<Target, UnknownTarget> {
        let mut ids: IndexSet<_> = ids.iter().map(|id| id.trim()).collect();
        if ids.is_empty() {
            ids.extend(portable::USUAL_MEMBERS);
        }
        let mut members = Vec::new();
        for id in ids {
            // A client's name stands for all of its routes.
            match Route::of_client(id).and_then(|routes| routes.as_ref().ok()) {
                Some(routes) => {
                    members.extend(routes.iter().map(|route| self.through(route)).collect::<Result<Vec<_>, _>>()?)
                }
                None => members.push(self.get(id)?),
            }
        }
        Target::portable(&members)
    }

    /// `None` where the id does not start with a client's.
    fn route(&self, id: &str) -> Option<Result<Target, UnknownTarget>> {
        let client = id.split(':').next().filter(|_| !id.contains('+'))?;
        let routes = match Route::of_client(client)? {
            Ok(routes) => routes,
            Err(cause) => return Some(Err(UnknownTarget(cause.clone()))),
        };
        let Some(route) = routes.iter().find(|route| route.id == id) else {
            let ids: Vec<_> = routes.iter().map(|route| route.id.as_str()).collect();
            return Some(Err(UnknownTarget(format!("unknown route `{id}`; this client has {}", ids.join(", ")))));
        };
        Some(self.through(route))
    }

    /// The limits on a request are those of the route's usual provider.
    fn through(&self, route: &Arc<Route>) -> Result<Target, UnknownTarget> {
        let usual = self.single(&route.target)?;
        let title = if route.id.contains(':') {
            format!("{} to {}", route.client, usual.title())
        } else {
            route.client.clone()
        };
        let profile = Profile {
            id: route.id.clone(),
            title,
            provider: CLIENTS.to_owned(),
            about: format!(
                "What {} {} sends to {}, as recorded on {}",
                route.client,
                route.version,
                usual.title(),
                route.recorded
            ),
            wire: usual.profile().wire.clone(),
            envelope: route.claim.clone(),
            claims: usual.profile().claims.clone(),
            ..Profile::default()
        };
        let mut providers = vec![usual];
        for id in route.other_targets() {
            providers.push(self.single(id)?);
        }
        Ok(Target(Arc::new(Shared { route: Some(route.clone()), providers, ..Shared::new(profile, None) })))
    }

    /// Every client with each of its providers.
    pub fn routes(&self) -> Vec<Target> {
        Route::all().filter_map(|route| self.get(&route.id).ok()).collect()
    }

    /// The target for `host` or `relay:host`.
    fn relayed(&self, id: &str) -> Result<Target, UnknownTarget> {
        let (Some((relay, host)), Err(_)) = (id.split_once(':'), self.single(id)) else { return self.single(id) };
        let relay = self.single(relay)?;
        if !relay.is_relay() {
            return Err(self.unknown(id));
        }
        Ok(relay.relaying(&self.single(host)?))
    }

    fn single(&self, id: &str) -> Result<Target, UnknownTarget> {
        if let Some(added) = self.added.iter().find(|target| target.id() == id) {
            return Ok(added.clone());
        }
        if id == portable::ID || Route::of_client(id).is_some() {
            return Err(UnknownTarget(format!(
                "`{id}` is no provider, so it cannot be joined or relayed; --to portable --for A,B joins any"
            )));
        }
        let position = self.built_in_position(id)?;
        let parse = || {
            let reader =
                Reader { name: id, text: BUILT_IN[position].text, author: Author::BuiltIn, find: &Target::named };
            match reader.read() {
                Ok(profile) => Ok(Target::new(profile, None)),
                Err(mistake) => Err(UnknownTarget(mistake.to_string())),
            }
        };
        PARSED[position].get_or_init(parse).clone()
    }

    fn built_in_position(&self, id: &str) -> Result<usize, UnknownTarget> {
        BUILT_IN.iter().position(|entry| entry.id == id).ok_or_else(|| self.unknown(id))
    }

    fn unknown(&self, id: &str) -> UnknownTarget {
        let ids = BUILT_IN.iter().map(|entry| entry.id).chain(self.added.iter().map(Target::id));
        let ids = ids.chain(Route::all().map(|route| route.id.as_str())).chain([portable::ID]);
        UnknownTarget(format!("unknown target `{id}`{}", suggestion(id, ids)))
    }

    /// The fourteen main targets, and those that were added.
    pub fn main(&self) -> Vec<Target> {
        self.listed(&BUILT_IN[..MAIN])
    }

    /// The target for the lists that MCP servers write.
    pub fn mcp(&self) -> Option<Target> {
        self.get(MCP).ok()
    }

    /// A few targets that differ widely, to compare when the user has chosen none.
    pub fn varied(&self) -> Vec<Target> {
        ["gemini", "anthropic", "openai-strict", "openai-responses"].iter().filter_map(|id| self.get(id).ok()).collect()
    }

    /// Every target but the [routes](Self::routes).
    pub fn all(&self) -> Vec<Target> {
        self.listed(BUILT_IN)
    }

    /// The targets that were added.
    pub fn added(&self) -> &[Target] {
        &self.added
    }

    fn listed(&self, built_in: &[BuiltIn]) -> Vec<Target> {
        let shown = built_in.iter().filter(|entry| self.added.iter().all(|added| added.id() != entry.id));
        shown.filter_map(|entry| self.get(entry.id).ok()).chain(self.added.iter().cloned()).collect()
    }

    /// Adds the profile in `text`. Messages call it `name`.
    pub fn add(&mut self, name: &str, text: &str) -> Result<Target, ProfileError> {
        let find = |id: &str| match self.get(id)? {
            target if target.is_route() || !target.members().is_empty() => {
                Err(UnknownTarget(format!("`{id}` is no provider, and a profile describes one")))
            }
            target => Ok(target),
        };
        let reader = Reader { name, text, author: Author::User, find: &find };
        let profile = reader.read()?;
        let find_counterpart = |id: &str| self.get(id)?.counterpart().ok_or_else(|| self.unknown(id));
        let counterpart = match (Reader { find: &find_counterpart, ..reader }).read() {
            Ok(other) if other.strict != profile.strict => Some(Target::new(other, None)),
            _ => self.added.iter().find(|added| Some(added.id()) == profile.counterpart.as_deref()).cloned(),
        };
        let is_sibling = |added: &&Target| profile.siblings.iter().any(|id| id == added.id());
        let added_siblings = self.added.iter().filter(is_sibling).cloned().collect();
        let target = Target(Arc::new(Shared { added_siblings, ..Shared::new(profile, counterpart) }));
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
