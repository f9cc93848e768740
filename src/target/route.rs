//! A client with one provider, as its data file describes it. `client` says what each step does.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Deserializer, de};

use super::{Characters, Citation, Claim, Evidence, Subject};
use crate::json::{Keyword, Keywords};

macro_rules! clients {
    ($($id:literal)*) => { &[$(($id, include_str!(concat!("../../assets/clients/", $id, ".toml")))),*] };
}

/// Each client's id and data file.
const CLIENTS: &[(&str, &str)] =
    clients!("gemini-cli" "claude-code" "codex" "opencode" "litellm" "ai-sdk" "langchain" "ollama-python");

/// Each is parsed when first used.
static PARSED: [OnceLock<Result<Vec<Arc<Route>>, String>>; CLIENTS.len()] = [const { OnceLock::new() }; CLIENTS.len()];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct ClientFile {
    title: String,
    version: String,
    recorded: String,
    /// Those of every route, which come first.
    #[serde(default)]
    steps: Vec<ClientStep>,
    #[serde(default)]
    names: Naming,
    #[serde(default)]
    order: Order,
    most_tools: Option<usize>,
    routes: BTreeMap<String, RouteTable>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct RouteTable {
    target: String,
    when: String,
    names: Option<Naming>,
    #[serde(default)]
    own_tools: Vec<String>,
    #[serde(default)]
    steps: Vec<ClientStep>,
}

pub(crate) struct Route {
    /// `codex`, or `opencode:gemini` where the client has several providers.
    pub id: String,
    /// The client's name for people.
    pub client: String,
    pub version: String,
    /// The day of the recordings.
    pub recorded: String,
    /// The id of the target that reads what the client sends.
    pub target: String,
    /// The set-up that this route stands for.
    pub when: String,
    pub names: Naming,
    pub order: Order,
    /// The client's own tools that stand before those of any server, or among them.
    pub own_tools: Vec<String>,
    /// With more tools than this, the server does not start.
    pub most_tools: Option<usize>,
    pub steps: Vec<ClientStep>,
    /// What backs each finding on the client.
    pub claim: Claim,
}

impl std::fmt::Debug for Route {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter.write_str(&self.id)
    }
}

/// How a client names a server's tools.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case", default)]
pub(crate) struct Naming {
    /// `{}` stands for the server's name.
    pub prefix: String,
    /// Whether the prefix names a namespace around the tools, and only counts toward their length.
    pub prefix_is_namespace: bool,
    /// Any other character becomes `_`.
    #[serde(deserialize_with = "ranges")]
    pub characters: Option<Characters>,
    /// Whether letters and digits of every script stay too.
    pub any_script: bool,
    /// Goes before a name that does not start with a letter.
    pub before_non_letter: String,
    /// With the prefix.
    pub length: Option<usize>,
    pub too_long: TooLong,
    pub collisions: Collisions,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum TooLong {
    #[default]
    Cut,
    /// Three dots stand for the middle.
    Elided,
    /// Cut, with a hash of the server's and the tool's name at its end.
    Hashed,
    Dropped,
}

#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Collisions {
    #[default]
    AllSent,
    FirstKept,
    LastKept,
    Numbered,
    Hashed,
}

/// Where a server's tools stand in the request.
#[derive(Clone, Copy, Default, Deserialize, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Order {
    /// After the client's own, as the servers list them.
    #[default]
    AsListed,
    /// After the client's own, in the order of a dictionary.
    Alphabetical,
    /// The same, but among the client's own.
    AlphabeticalWithOwn,
    /// After the client's own, one entry for each server, in which capitals come first.
    InNamespaces,
}

/// Something about a tool that a client does not survive, or does not send.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum Hazard {
    NoSchema,
    RootNotObject,
    NullProperties,
    /// One whose schema is a boolean, or no schema at all.
    NonObjectArgument,
    /// One whose schema is neither an object nor a boolean.
    NonSchemaArgument,
    RootRequiredNotList,
    /// At any depth.
    BooleanProperty,
    /// Below the top level.
    NestedBooleanProperty,
    BooleanItems,
    Tuple,
    /// A schema, or the value of `required`, `enum` or `description`, of the wrong kind.
    WrongKind,
    BrokenReference,
    NonStringEnum,
    Marker,
    InvalidSchema,
    /// One that the route's provider refuses.
    ArgumentName,
    AppOnly,
    OutputNotObject,
    NonObjectOutputProperty,
}

/// Which references a client writes out. One that would recur stays.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Inlining {
    /// The starts of the references that are followed.
    pub follows: Vec<String>,
    /// Nothing is followed unless some reference starts with this.
    pub only_with: Option<String>,
    /// Whether what stands beside a reference is lost. Otherwise that wins over the definition.
    #[serde(default)]
    pub loses_neighbours: bool,
    /// Whether only the root's own reference is followed.
    #[serde(default)]
    pub root_only: bool,
}

/// One thing that a client does to a tool. Its code in `client::steps` says more.
#[derive(Clone, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub(crate) enum ClientStep {
    Fatal(Vec<Hazard>),
    Drop(Vec<Hazard>),

    Keep(#[serde(deserialize_with = "keywords")] Keywords),
    KeepAtRoot(#[serde(deserialize_with = "keywords")] Keywords),
    KeepInArguments(#[serde(deserialize_with = "keywords")] Keywords),
    KeepFormats(Vec<String>),
    Remove(#[serde(deserialize_with = "keywords")] Keywords),
    RemoveAtRoot(#[serde(deserialize_with = "keywords")] Keywords),
    RemoveTitles,
    RemoveLookaround,
    RemovePatternsNotPython,
    /// Where the type does not take null.
    RemoveNullDefaults,
    RemoveUnusedDefinitions,
    RemoveUndeclaredRequired,
    /// Draft 3's `required: true`.
    RemoveRequiredFlags,
    RemoveProperty(String),
    RemoveNullProperties,
    RemoveEmptyProperties,
    RemoveObjectKeywordsElsewhere,

    Inline(Inlining),
    Shrink(usize),

    AddRootProperties,
    AddRootRequired,
    CloseRoot,
    CloseRootIfUnsaid,
    MergeRootUnion,
    OmitRootWithoutProperties,
    /// A root with a union takes these steps instead of the remaining ones, and goes to another target.
    RootUnionGoesTo {
        target: String,
        steps: Vec<ClientStep>,
    },

    RoundLiterals,
    ConstAsEnum,
    /// For strings and integers, while the request's enums have at most these bytes.
    TypedEnumsUpTo(usize),
    QuoteEnums,
    KeepStringEnums,
    BooleansAsStrings,
    /// `true` becomes a value of that type, and `items: false` goes.
    BooleansAsBooleans,
    GuessTypes,
    UntypedAsObject,
    AddProperties,
    AddItems(String),
    FillItems(String),
    BareObjects,
    NullInListAsKeyword,
    TypeListsAsBareUnion,
    TypeListsAsUnion,
    NullBranchAsKeyword,
    BareUnions,
    ReduceToBasicTypes,
    NormalizeUnicode,

    AddArgument(String),
    CutDescription(usize),
    FillDescription,
    NameAsDescription,
    Field(String, toml::Value),
    ReadAsTypescript,
}

fn keywords<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Keywords, D::Error> {
    let keyword =
        |name: &str| name.parse::<Keyword>().map_err(|_| de::Error::custom(format!("unknown keyword `{name}`")));
    String::deserialize(deserializer)?.split_whitespace().map(keyword).collect()
}

fn ranges<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Characters>, D::Error> {
    Ok(Some(Characters::from_ranges(&String::deserialize(deserializer)?)))
}

impl Route {
    pub fn all() -> impl Iterator<Item = &'static Arc<Self>> {
        CLIENTS.iter().filter_map(|(id, _)| Self::of_client(id)?.as_ref().ok()).flatten()
    }

    /// The length of a request's list with so many tools of one server.
    pub fn entries(&self, tools: usize) -> usize {
        self.own_tools.len() + if self.order == Order::InNamespaces { 1 } else { tools }
    }

    /// The data file of the client that this id starts with.
    pub fn text_of(id: &str) -> Option<&'static str> {
        CLIENTS.iter().find(|(client, _)| id.split(':').next() == Some(client)).map(|(_, text)| *text)
    }

    /// The targets that some tools go to instead of the usual one.
    pub fn other_targets(&self) -> impl Iterator<Item = &str> {
        self.steps.iter().filter_map(|step| match step {
            ClientStep::RootUnionGoesTo { target, .. } => Some(target.as_str()),
            _ => None,
        })
    }

    /// The routes of one client; `None` where there is no such client.
    pub fn of_client(client: &str) -> Option<&'static Result<Vec<Arc<Self>>, String>> {
        let position = CLIENTS.iter().position(|(id, _)| *id == client)?;
        Some(
            PARSED[position]
                .get_or_init(|| read(client, CLIENTS[position].1).map_err(|error| format!("{client}: {error}"))),
        )
    }
}

fn read(client: &str, text: &str) -> Result<Vec<Arc<Route>>, toml::de::Error> {
    let file: ClientFile = toml::from_str(text)?;
    let source = format!("a recording of {} {}", file.title, file.version);
    let citation = Citation { evidence: Evidence::Reported, source, date: file.recorded.clone() };
    let claim = Claim { subject: Subject::Client, citation: Some(Arc::new(citation)), ..Claim::default() };
    let has_several = file.routes.len() > 1;
    let mut routes = Vec::new();
    for (provider, table) in file.routes {
        routes.push(Arc::new(Route {
            id: if has_several { format!("{client}:{provider}") } else { client.to_owned() },
            client: file.title.clone(),
            version: file.version.clone(),
            recorded: file.recorded.clone(),
            target: table.target,
            when: table.when,
            names: table.names.unwrap_or_else(|| file.names.clone()),
            order: file.order,
            own_tools: table.own_tools,
            most_tools: file.most_tools,
            steps: [file.steps.clone(), table.steps].concat(),
            claim: claim.clone(),
        }));
    }
    Ok(routes)
}
