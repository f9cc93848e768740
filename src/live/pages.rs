//! The pages of a `tools/list`, kept as the text that the server sent.
//!
//! The MCP library reads a page into its own types, which drops the fields that it does not know and, over HTTP, some
//! whole tools. So each transport puts the text into an [`Inbox`], and the library sees an empty result.

use std::hash::BuildHasher;
use std::sync::{Arc, Mutex};

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::Deserialize;
use serde_json::value::RawValue;

use super::failure::{Failure, Stage};
use crate::text::{bytes, grouped};

/// A list that still goes on after this much never ends. Two thousand real tools are 3 MB.
const MOST_PAGES: usize = 5000;
const MOST_PAGED_BYTES: usize = 32 << 20;

#[derive(Deserialize)]
struct Response<'a> {
    #[serde(borrow)]
    id: &'a RawValue,
    result: Page,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Page {
    tools: Vec<Box<RawValue>>,
    next_cursor: Option<serde_json::Value>,
}

/// Holds the page that came last. Only one is asked for at a time.
#[derive(Clone, Default)]
pub(super) struct Inbox(Arc<Mutex<Option<Page>>>);

impl Inbox {
    /// Keeps the page in a message, and gives the message without it; `None` for any other message.
    pub fn intercept(&self, message: &[u8]) -> Option<String> {
        let message = message.strip_prefix("\u{feff}".as_bytes()).unwrap_or(message);
        let response: Response = serde_json::from_slice(message).ok()?;
        *self.0.lock().ok()? = Some(response.result);
        Some(format!(r#"{{"jsonrpc":"2.0","id":{},"result":{{}}}}"#, response.id))
    }

    pub fn take(&self) -> Option<Page> {
        self.0.lock().ok()?.take()
    }
}

/// The pages so far.
#[derive(Default)]
pub(super) struct List {
    /// The name that the server gave for itself.
    pub own_name: Option<String>,
    /// The tools, with a comma between each two.
    text: String,
    /// What to ask for next. It is `None` before the first page and after the last.
    pub cursor: Option<serde_json::Value>,
    /// A hash of each page with its cursor.
    seen: FxHashSet<u64>,
}

impl List {
    /// Whether the next cursor is empty or no string. MCP makes `""` a valid one, but older servers write it at the end.
    pub fn may_have_ended(&self) -> bool {
        self.cursor.as_ref().is_some_and(|cursor| cursor.as_str().is_none_or(str::is_empty))
    }

    pub fn add(&mut self, page: Page) -> Result<(), Failure> {
        let tools: Vec<_> = page.tools.iter().map(|tool| tool.get()).collect();
        let is_new = self.seen.insert(FxBuildHasher.hash_one((&tools, &page.next_cursor)));
        if !is_new && self.may_have_ended() {
            // The server took the empty cursor for none, and began again.
            self.cursor = None;
            return Ok(());
        }
        if !is_new {
            return Err(endless("it repeats a cursor"));
        }
        for tool in tools {
            if !self.text.is_empty() {
                self.text.push(',');
            }
            self.text += tool;
        }
        self.cursor = page.next_cursor;
        if self.cursor.is_some() && self.seen.len() >= MOST_PAGES {
            return Err(endless(&format!("there are more than {}", grouped(MOST_PAGES))));
        }
        if self.cursor.is_some() && self.text.len() > MOST_PAGED_BYTES {
            return Err(endless(&format!("they go on after {}", bytes(MOST_PAGED_BYTES))));
        }
        Ok(())
    }

    /// One `tools/list` result with all the tools.
    pub fn into_json(self) -> String {
        format!(r#"{{"tools":[{}]}}"#, self.text)
    }
}

fn endless(why: &str) -> Failure {
    Failure::new(format!("its pages never end: {why}")).at(Stage::Endless)
}
