//! Which tools of a request the client brought itself.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde::Deserialize;

use super::pairing::{is_listed_by_server, pair};
use crate::load::{Catalog, Tool, ToolKind};

/// It takes this many of a client's names to know it by. A server may gain one or two by chance.
const FEWEST_NAMES: usize = 3;
/// Many clients call a tool `mcp__SERVER__TOOL`.
const USUAL_PREFIX: &str = "mcp__";
/// Fields that a tool has in the Responses API, and not in Gemini's Interactions. Its clients write `strict` out.
const RESPONSES_FIELDS: [&str; 4] = ["strict", "output_schema", "allowed_callers", "async"];

/// A client, as `assets/capture/own-tools.toml` describes it.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Client {
    title: String,
    prefix: Option<String>,
    telling: Vec<String>,
    common: Vec<String>,
    arguments: Vec<String>,
}

/// That whole file.
#[derive(Default, Deserialize)]
struct Known {
    clients: Vec<Client>,
}

static KNOWN: LazyLock<Known> =
    LazyLock::new(|| toml::from_str(include_str!("../../assets/capture/own-tools.toml")).unwrap_or_default());
static UNKNOWN: LazyLock<Client> =
    LazyLock::new(|| Client { title: "the client".into(), prefix: Some(USUAL_PREFIX.into()), ..Client::default() });

impl Client {
    fn names(&self) -> impl Iterator<Item = &str> {
        self.telling.iter().chain(&self.common).map(String::as_str)
    }

    /// How many of its names are among these, if they are enough to know it by.
    fn evidence(&self, names: &FxHashSet<&str>) -> Option<usize> {
        let count = self.names().filter(|name| names.contains(name)).count();
        let is_telling = self.telling.iter().any(|name| names.contains(name.as_str()));
        (is_telling && count >= FEWEST_NAMES).then_some(count)
    }

    fn has_prefixed(&self, tool: &Tool) -> bool {
        self.prefix.as_ref().is_some_and(|prefix| tool.definition().flat_name().starts_with(prefix))
    }
}

/// The client that sent one of two documents, if any did.
#[derive(Default)]
pub(super) struct Sender {
    client: Option<&'static Client>,
    /// The positions of its own tools.
    own: FxHashSet<usize>,
    /// The target of the first tool that tells.
    usual_addressee: Option<&'static str>,
    /// Whether a tool has what only the Responses API does, as Gemini's Interactions have the same flat envelope.
    is_for_responses: bool,
}

impl Sender {
    /// Only what `other` lacks speaks for a client, so a converted list or a second request is compared whole.
    pub fn of(document: &Catalog, other: &Catalog) -> Self {
        let (tools, others) = (document.tools(), other.tools());
        if tools.iter().any(is_listed_by_server) {
            return Self::default();
        }
        let Some(client) = by_names(tools, others).or_else(|| by_prefix(tools, others)) else { return Self::default() };

        // A program may send functions of the user's beside those of MCP servers.
        let prefixed: Vec<_> = tools.iter().filter(|tool| client.has_prefixed(tool)).collect();
        let partners = pair(&others.iter().collect::<Vec<_>>(), &prefixed);
        let unpaired = others.iter().zip(partners).filter(|(_, partner)| partner.is_none());
        let users_names: FxHashSet<_> = unpaired.map(|(tool, _)| tool.name()).collect();

        let mut own = FxHashSet::default();
        for (position, tool) in tools.iter().enumerate() {
            let is_known = client.names().any(|name| name == tool.name());
            let is_unprefixed = client.prefix.is_some() && !users_names.contains(tool.name());
            if !client.has_prefixed(tool) && (is_known || is_unprefixed) {
                own.insert(position);
            }
        }
        let is_for_responses = tools.iter().any(is_only_for_responses);
        let mut sender = Self { client: Some(client), own, usual_addressee: None, is_for_responses };
        sender.usual_addressee = tools.iter().find_map(|tool| sender.written_for(tool));
        sender
    }

    pub fn is_client(&self) -> bool {
        self.client.is_some()
    }

    /// The client's title, if the tool at this position is its own.
    pub fn owner(&self, position: usize) -> Option<&'static str> {
        self.client.filter(|_| self.own.contains(&position)).map(|client| client.title.as_str())
    }

    /// The id of the target that a client wrote this tool for.
    pub fn addressee(&self, sent: &Tool) -> Option<&'static str> {
        self.client?;
        self.written_for(sent).or(self.usual_addressee)
    }

    /// The id of the target whose envelope a tool has. One without a schema may not tell.
    fn written_for(&self, sent: &Tool) -> Option<&'static str> {
        let definition = sent.definition();
        let has = |key| definition.entry.get(key).is_some();
        let is_strict = definition.field("strict").is_some_and(|field| field.value.is_true());
        if has("input_schema") {
            Some(if is_strict { "anthropic-strict" } else { "anthropic" })
        } else if has("toolSpec") {
            Some("bedrock")
        } else if has("parametersJsonSchema") {
            Some("gemini-json")
        } else if definition.is_protobuf {
            Some("gemini")
        } else if is_strict {
            Some("openai-strict")
        } else if has("function") {
            Some("openai")
        } else if has("parameters") {
            let is_interaction = has("type") && !self.is_for_responses;
            Some(if is_interaction { "gemini-interactions" } else { "openai-responses" })
        } else {
            None
        }
    }

    /// The arguments of `sent` that the client added to `original` for itself.
    pub fn own_arguments(&self, sent: &Tool, original: &Tool) -> Vec<&'static str> {
        let names = self.client.iter().flat_map(|client| &client.arguments).map(String::as_str);
        names.filter(|name| has_argument(sent, name) && !has_argument(original, name)).collect()
    }
}

/// The title of the client that brought every tool of this request itself.
#[cfg(feature = "cli")]
pub(crate) fn only_client_tools(request: &Catalog) -> Option<&'static str> {
    let sender = Sender::of(request, &Catalog::default());
    sender.owner(0).filter(|_| sender.own.len() == request.tools().len())
}

fn is_only_for_responses(tool: &Tool) -> bool {
    let has_own_field = RESPONSES_FIELDS.iter().any(|key| tool.definition().field(key).is_some());
    has_own_field || tool.namespace().is_some() || tool.kind() == ToolKind::Custom
}

fn has_argument(tool: &Tool, name: &str) -> bool {
    tool.definition().schema.and_then(|schema| schema.get("properties")?.get(name)).is_some()
}

fn by_names(tools: &[Tool], others: &[Tool]) -> Option<&'static Client> {
    let mut names: FxHashSet<_> = tools.iter().map(Tool::name).collect();
    for other in others {
        names.remove(other.name());
    }
    let candidates = KNOWN.clients.iter().filter_map(|client| Some((client, client.evidence(&names)?)));
    candidates.max_by_key(|(_, evidence)| *evidence).map(|(client, _)| client)
}

/// A client shows by having put the usual prefix on tools that have none in the other document.
fn by_prefix(tools: &[Tool], others: &[Tool]) -> Option<&'static Client> {
    let client = &*UNKNOWN;
    let prefixed: Vec<_> = tools.iter().filter(|tool| client.has_prefixed(tool)).collect();
    if prefixed.is_empty() || others.iter().any(|tool| client.has_prefixed(tool)) {
        return None;
    }
    pair(&others.iter().collect::<Vec<_>>(), &prefixed).iter().any(Option::is_some).then_some(client)
}
