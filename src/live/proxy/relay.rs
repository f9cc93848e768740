//! What becomes of each message. It reads and writes nothing itself, so every transport shares it.

use std::borrow::Cow;
use std::hash::{BuildHasher, RandomState};
use std::mem;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Proxy;
use super::message::{
    CALL, Edit, INITIALIZE, Id, Line, Message, Parameters, decoded, edited, failed_call, member, object, string,
};
use super::served::Served;
use crate::convert::ToolPlan;
use crate::live::pages::List;
use crate::live::session::LIST_METHOD;
use crate::restore::RestoreError;

/// Errors which say that a request's form or method is wrong, and not that the server is in trouble.
const PROTOCOL_ERRORS: [i64; 6] = [-32600, -32601, -32602, -32020, -32021, -32022];

/// The lines to send, in order. One that nothing changed is borrowed.
#[derive(Default)]
pub(super) struct Outbox<'l> {
    pub to_server: Vec<Cow<'l, [u8]>>,
    pub to_client: Vec<Cow<'l, [u8]>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Sender {
    Client,
    Server,
}

/// A request of the client's whose answer the proxy reads.
enum Watched {
    /// Its answer names the server.
    Greeting,
    Page {
        is_first: bool,
        meta: Option<Box<RawValue>>,
    },
}

/// The proxy's own way through the pages of the list, for a call before any list or for names that span pages.
struct Walk {
    /// The id of the request that is under way, as JSON.
    awaited: String,
    /// The `_meta` of the client's request, as JSON.
    meta: Option<String>,
    list: List,
}

/// A line that waits for the walk to end.
struct Held {
    sender: Sender,
    line: Vec<u8>,
    /// The client's requests that it holds or answers.
    ids: Vec<Id>,
}

/// Whether the list has just been fetched for a line.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Fetched {
    NotYet,
    Yes,
    InVain,
}

enum Handling {
    Pass,
    Replace(String),
    /// It goes no further, and its sender gets this.
    Answer(String),
    Swallow,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page<'a> {
    #[serde(borrow)]
    tools: &'a RawValue,
    #[serde(borrow, default)]
    next_cursor: Option<&'a RawValue>,
}

impl<'a> Page<'a> {
    fn tools(&self) -> Option<Vec<&'a RawValue>> {
        serde_json::from_str(self.tools.get()).ok()
    }
}

pub(super) struct Relay {
    pub served: Served,
    /// The client's requests that wait for an answer. The server's own may have the same ids, and are never tracked.
    open: FxHashSet<Id>,
    /// A cancelled one stays here, as a late list must be converted too.
    watched: FxHashMap<Id, Watched>,
    walk: Option<Walk>,
    held: Vec<Held>,
    /// How the ids of the proxy's own requests start, as JSON. It is random, so that no client's id does.
    own_prefix: String,
    own_requests: u64,
}

impl Relay {
    pub fn new(proxy: Proxy) -> Self {
        Self {
            served: Served::new(proxy),
            open: FxHashSet::default(),
            watched: FxHashMap::default(),
            walk: None,
            held: Vec::new(),
            own_prefix: format!("\"toolprism-{:x}-", RandomState::new().hash_one(())),
            own_requests: 0,
        }
    }

    /// Whether the client still waits for an answer.
    pub fn owes_answers(&self) -> bool {
        !self.open.is_empty() || !self.held.is_empty()
    }

    /// Whether the proxy may yet have to write to the server, though the client says no more.
    pub fn may_ask_more(&self) -> bool {
        let is_open_page = |(id, watched)| matches!(watched, &Watched::Page { .. }) && self.open.contains(id);
        self.walk.is_some() || self.watched.iter().any(is_open_page)
    }

    pub fn client_sent<'l>(&mut self, line: &'l [u8]) -> Outbox<'l> {
        let mut outbox = Outbox::default();
        self.relay(Sender::Client, line.into(), Fetched::NotYet, &mut outbox);
        outbox
    }

    pub fn server_sent<'l>(&mut self, line: &'l [u8]) -> Outbox<'l> {
        let mut outbox = Outbox::default();
        self.relay(Sender::Server, line.into(), Fetched::NotYet, &mut outbox);
        outbox
    }

    fn relay<'l>(&mut self, sender: Sender, bytes: Cow<'l, [u8]>, fetched: Fetched, outbox: &mut Outbox<'l>) {
        let text = decoded(&bytes);
        let line = Line::read(&text);
        let messages: Vec<_> = line.messages.iter().map(|text| Message::read(text)).collect();
        if fetched == Fetched::NotYet && self.must_wait(sender, &messages, outbox) {
            let ids = messages.iter().filter_map(|message| message.asks().or_else(|| message.answers())).collect();
            self.held.push(Held { sender, line: bytes.to_vec(), ids });
            return;
        }
        let mut onward = Vec::new();
        let mut back = Vec::new();
        for (&text, message) in line.messages.iter().zip(&messages) {
            let handling = match sender {
                Sender::Client => self.client_message(text, message, fetched),
                Sender::Server => self.server_message(text, message, outbox),
            };
            match handling {
                Handling::Pass => onward.push(Cow::Borrowed(text)),
                Handling::Replace(new) => onward.push(Cow::Owned(new)),
                Handling::Answer(answer) => back.push(Cow::Owned(answer)),
                Handling::Swallow => {}
            }
        }
        outbox.to_client.extend(line.with(&back).map(Cow::Owned));
        let is_unchanged = onward.len() == messages.len() && onward.iter().all(|one| matches!(one, Cow::Borrowed(_)));
        let onward = if is_unchanged { Some(bytes) } else { line.with(&onward).map(Cow::Owned) };
        match sender {
            Sender::Client => outbox.to_server.extend(onward),
            Sender::Server => outbox.to_client.extend(onward),
        }
    }

    /// Whether a line needs the whole list first, which is then asked for.
    fn must_wait(&mut self, sender: Sender, messages: &[Message<'_>], outbox: &mut Outbox<'_>) -> bool {
        for message in messages {
            let meta = match sender {
                Sender::Client if self.cancels_in_held_batch(message) => return true,
                Sender::Client if self.calls_unknown_tool(message) => message.parameters().meta,
                Sender::Server if self.is_page_of_unknown_list(message) => self.meta_of_request(message),
                _ => continue,
            };
            if self.walk.is_none() {
                let walk =
                    Walk { awaited: String::new(), meta: meta.and_then(without_progress), list: List::default() };
                self.served.is_current = true;
                self.ask_for_page(walk, outbox);
            }
            return true;
        }
        false
    }

    /// A batch is not taken apart, so the cancellation has to follow it.
    fn cancels_in_held_batch(&self, message: &Message<'_>) -> bool {
        message.cancels().is_some_and(|id| self.held.iter().any(|held| held.ids.len() > 1 && held.ids.contains(&id)))
    }

    fn calls_unknown_tool(&self, message: &Message<'_>) -> bool {
        if !message.is(CALL) {
            return false;
        }
        let Some(name) = message.parameters().name.and_then(string) else { return false };
        let is_listed = || self.served.is_current && self.walk.is_none() && self.served.listed_plan(&name).is_some();
        self.served.shown_plan(&name).is_none() && !is_listed()
    }

    fn is_page_of_unknown_list(&self, message: &Message<'_>) -> bool {
        let Some(Watched::Page { is_first, .. }) = self.watched_by(message) else { return false };
        let Some(page) = message.result.and_then(|result| object::<Page>(result.get())) else { return false };
        if *is_first {
            // A later page may have changed without a word.
            return page.next_cursor.is_some();
        }
        page.tools().is_some_and(|tools| !self.served.is_current || !self.served.holds(&tools))
    }

    fn watched_by(&self, answer: &Message<'_>) -> Option<&Watched> {
        self.watched.get(&answer.answers()?)
    }

    fn meta_of_request(&self, answer: &Message<'_>) -> Option<&RawValue> {
        match self.watched_by(answer)? {
            Watched::Page { meta, .. } => meta.as_deref(),
            Watched::Greeting => None,
        }
    }

    fn client_message(&mut self, text: &str, message: &Message<'_>, fetched: Fetched) -> Handling {
        if let Some(id) = message.cancels() {
            self.cancel(&id);
        }
        let Some(id) = message.asks() else { return Handling::Pass };
        self.watched.remove(&id);
        let mut handling = Handling::Pass;
        match message.method.as_deref().unwrap_or_default() {
            CALL => handling = self.call(text, &id, &message.parameters(), fetched),
            LIST_METHOD => {
                let Parameters { cursor, meta, .. } = message.parameters();
                self.watched.insert(
                    id.clone(),
                    Watched::Page { is_first: cursor.is_none(), meta: meta.map(ToOwned::to_owned) },
                );
            }
            INITIALIZE | "server/discover" => {
                self.watched.insert(id.clone(), Watched::Greeting);
            }
            // It has no answer for as long as the client listens.
            "subscriptions/listen" => return Handling::Pass,
            _ => {}
        }
        if !matches!(handling, Handling::Answer(_)) {
            self.open.insert(id);
        }
        handling
    }

    fn cancel(&mut self, id: &Id) {
        self.open.remove(id);
        self.held.retain(|held| held.ids != std::slice::from_ref(id));
        if self.held.is_empty() && self.walk.take().is_some() {
            // The server may never answer, and the next call should ask anew.
            self.served.is_current = false;
        }
    }

    fn call(&self, text: &str, id: &Id, parameters: &Parameters<'_>, fetched: Fetched) -> Handling {
        let Some(name) = parameters.name.and_then(string) else { return Handling::Pass };
        let why = match self.served.shown_plan(&name).or_else(|| self.served.listed_plan(&name)) {
            Some(plan) => match restoring(&plan, parameters) {
                Ok(edits) if edits.is_empty() => return Handling::Pass,
                Ok(edits) => return Handling::Replace(edited(text, edits)),
                Err(error) => advice(&error),
            },
            None if fetched != Fetched::InVain && !self.served.allows(&name) => {
                "it is not among the tools that are allowed.".to_owned()
            }
            None if fetched == Fetched::InVain => "the server failed to list its tools. Try again.".to_owned(),
            // The server says best that it has no such tool, and it may have some that it does not list.
            None => return Handling::Pass,
        };
        Handling::Answer(failed_call(id, parameters, &format!("The tool `{name}` was not called: {why}")))
    }

    fn server_message(&mut self, text: &str, message: &Message<'_>, outbox: &mut Outbox<'_>) -> Handling {
        if message.is("notifications/tools/list_changed") {
            self.served.is_current = false;
        }
        let Some(id) = message.answers() else { return Handling::Pass };
        if id.text().starts_with(&self.own_prefix) {
            if let Some(walk) = self.walk.take_if(|walk| walk.awaited == id.text()) {
                self.walk_on(walk, message, outbox);
            }
            return Handling::Swallow;
        }
        self.open.remove(&id);
        let (Some(watched), Some(result)) = (self.watched.remove(&id), message.result) else { return Handling::Pass };
        self.note_name(result);
        let Watched::Page { is_first, .. } = watched else { return Handling::Pass };
        let Some(page) = object::<Page>(result.get()) else { return Handling::Pass };
        let Some(tools) = page.tools() else { return Handling::Pass };
        if is_first && page.next_cursor.is_none() {
            self.served.learn(&tools);
            self.served.is_current = true;
        }
        Handling::Replace(edited(text, vec![Edit { old: page.tools, new: self.served.show(&tools) }]))
    }

    /// The handshake names the server. Without a handshake, any result may.
    fn note_name(&mut self, result: &RawValue) {
        if self.served.own_name.is_none() {
            let in_meta = || member(member(result, "_meta")?, "io.modelcontextprotocol/serverInfo");
            let info = member(result, "serverInfo").or_else(in_meta);
            self.served.own_name = info.and_then(|info| string(member(info, "name")?)).filter(|name| !name.is_empty());
        }
    }

    fn ask_for_page(&mut self, mut walk: Walk, outbox: &mut Outbox<'_>) {
        self.own_requests += 1;
        walk.awaited = format!("{}{}\"", self.own_prefix, self.own_requests);
        let cursor = walk.list.cursor.iter().map(|cursor| format!(r#""cursor":{cursor}"#));
        let meta = walk.meta.iter().map(|meta| format!(r#""_meta":{meta}"#));
        let parameters = cursor.chain(meta).collect::<Vec<_>>().join(",");
        let id = &walk.awaited;
        let request = format!(r#"{{"jsonrpc":"2.0","id":{id},"method":"{LIST_METHOD}","params":{{{parameters}}}}}"#);
        outbox.to_server.push((request + "\n").into_bytes().into());
        self.walk = Some(walk);
    }

    /// Takes the answer to the walk's request, and asks for the next page or lets the held lines go.
    fn walk_on(&mut self, mut walk: Walk, answer: &Message<'_>, outbox: &mut Outbox<'_>) {
        if let Some(result) = answer.result {
            self.note_name(result);
        }
        let page = answer.result.and_then(|result| object(result.get()));
        let is_added = page.is_some_and(|page| walk.list.add(page).is_ok());
        if is_added && walk.list.cursor.is_some() {
            return self.ask_for_page(walk, outbox);
        }
        let is_whole = is_added || walk.list.may_have_ended();
        let list = walk.list.into_json();
        let tools = object::<Page>(&list).and_then(|page| page.tools()).unwrap_or_default();
        if is_whole || !tools.is_empty() {
            self.served.learn(&tools);
        }
        self.served.is_current &= is_whole;
        // A server that takes no such request will also say what is wrong with the call.
        let code = answer.error.and_then(|error| member(error, "code")?.get().parse().ok());
        let is_refused = code.is_some_and(|code| PROTOCOL_ERRORS.contains(&code));
        let fetched = if is_whole || is_refused { Fetched::Yes } else { Fetched::InVain };
        for held in mem::take(&mut self.held) {
            self.relay(held.sender, held.line.into(), fetched, outbox);
        }
    }
}

/// What turns a call into the tool's own terms.
fn restoring<'a>(plan: &ToolPlan, call: &Parameters<'a>) -> Result<Vec<Edit<'a>>, RestoreError> {
    let mut edits = Vec::new();
    if let Some(old) = call.name
        && plan.name != plan.sent_as
    {
        edits.push(Edit { old, new: Value::from(plan.name.as_str()).to_string() });
    }
    if let Some(old) = call.arguments
        && let Some(new) = plan.restore_text(old.get())?
    {
        edits.push(Edit { old, new });
    }
    Ok(edits)
}

/// What the model can do about it.
fn advice(error: &RestoreError) -> String {
    match error {
        RestoreError::NotJson(key) => format!(
            "`{key}` must be a string that holds valid JSON, such as \"{{\\\"a\\\": 1}}\", or \"\\\"text\\\"\" for \
             plain text. Correct it and call again."
        ),
        other => format!("{other}. Call again with simpler arguments."),
    }
}

/// A request's `_meta` for a request of the proxy's own, whose progress is not the client's.
fn without_progress(meta: &RawValue) -> Option<String> {
    let mut members: IndexMap<String, &RawValue> = object(meta.get())?;
    members.shift_remove("progressToken");
    serde_json::to_string(&members).ok()
}
