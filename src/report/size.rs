//! What a tool costs in a request.

use std::fmt;
use std::iter::Sum;

use bumpalo::Bump;
use rayon::prelude::*;
use serde::Serialize;

use super::Matrix;
use super::matrix::TOOLS_PER_TASK;
use crate::convert::Conversion;
use crate::json::{Json, Kind, Member};
use crate::load::Tool;
use crate::text::{bytes, counted};

/// The size of compact JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Size {
    pub bytes: usize,
    /// An estimate by OpenAI's `o200k_base`; each provider formats and counts tools in its own way.
    #[serde(rename = "estimated_tokens", skip_serializing_if = "Option::is_none")]
    pub tokens: Option<usize>,
}

impl Size {
    pub(super) fn of(value: Json<'_>, tokens: bool) -> Self {
        match tokens {
            #[cfg(feature = "tokens")]
            true => {
                let text = value.to_string();
                Self { bytes: text.len(), tokens: Some(count_tokens(&text)) }
            }
            _ => Self { bytes: value.size(), tokens: None },
        }
    }

    /// A tool's name, description and schema as written.
    pub fn before(tool: &Tool, tokens: bool) -> Self {
        let definition = tool.definition();
        let mut members = vec![Member::made("name", Kind::String(definition.name).at(definition.name_at))];
        members.extend(definition.description);
        if let Some(schema) = definition.schema {
            members.push(Member::made("inputSchema", schema));
        }
        Self::of(Kind::object(&Bump::new(), &members).at(definition.name_at), tokens)
    }

    /// A declaration; `None` for a rejected tool.
    pub fn after(conversion: &Conversion, tokens: bool) -> Option<Self> {
        conversion.converted().declaration.map(|declaration| Self::of(declaration, tokens))
    }
}

#[cfg(feature = "tokens")]
fn count_tokens(mut text: &str) -> usize {
    /// The tokenizer slows down on one endless word, so text is counted in pieces of this many bytes.
    const PIECE: usize = 8192;
    let mut count = 0;
    while !text.is_empty() {
        let (piece, rest) = text.split_at(text.floor_char_boundary(PIECE));
        count += tiktoken_rs::o200k_base_singleton().encode_ordinary(piece).len();
        text = rest;
    }
    count
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        let mut total = Self::default();
        for size in sizes {
            total.bytes += size.bytes;
            if let Some(tokens) = size.tokens {
                *total.tokens.get_or_insert(0) += tokens;
            }
        }
        total
    }
}

impl fmt::Display for Size {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.tokens {
            Some(tokens) => formatter.pad(&format!("{}, about {}", bytes(self.bytes), counted(tokens, "token"))),
            None => formatter.pad(&bytes(self.bytes)),
        }
    }
}

impl Matrix {
    /// Each tool's size: as written, or on the target in `column`.
    pub(crate) fn sizes(&self, column: Option<usize>, tokens: bool) -> Vec<Size> {
        let size = |index| match column {
            Some(column) => self.size(index, column, tokens).unwrap_or_default(),
            None => Size::before(&self.catalog().tools()[index], tokens),
        };
        (0..self.rows().len()).into_par_iter().with_min_len(TOOLS_PER_TASK).map(size).collect()
    }
}
