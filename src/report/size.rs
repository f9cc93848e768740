//! What a tool costs in a request.

use std::iter::Sum;

use bumpalo::Bump;
use rayon::prelude::*;
use serde::Serialize;

use super::Matrix;
use crate::convert::Conversion;
use crate::json::{Json, Kind, Member};
use crate::load::Tool;

/// The tokenizer slows down on one endless word, so text is counted in pieces.
const PIECE: usize = 8192;

/// The size of compact JSON.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Size {
    /// Bytes.
    pub bytes: usize,
    /// An estimate by OpenAI's `o200k_base`; each provider formats and counts tools in its own way.
    #[serde(rename = "estimated_tokens", skip_serializing_if = "Option::is_none")]
    pub tokens: Option<usize>,
}

impl Size {
    fn of(value: Json<'_>, tokens: bool) -> Self {
        if !tokens {
            return Self { bytes: value.size(), tokens: None };
        }
        let text = value.to_string();
        let (mut rest, mut count) = (text.as_str(), 0);
        while !rest.is_empty() {
            let (piece, after) = rest.split_at(rest.floor_char_boundary(PIECE));
            count += tiktoken_rs::o200k_base_singleton().encode_ordinary(piece).len();
            rest = after;
        }
        Self { bytes: text.len(), tokens: Some(count) }
    }

    /// A tool's name, description and schema as written.
    pub fn before(tool: &Tool, tokens: bool) -> Self {
        let (arena, tool) = (Bump::new(), tool.definition());
        let name = Member::made("name", Kind::String(tool.name).at(tool.name_at));
        let members: Vec<_> = [name]
            .into_iter()
            .chain(tool.description)
            .chain(tool.schema.map(|schema| Member::made("inputSchema", schema)))
            .collect();
        Self::of(Kind::object(&arena, &members).at(tool.name_at), tokens)
    }

    /// A declaration; `None` for a rejected tool.
    pub fn after(conversion: &Conversion, tokens: bool) -> Option<Self> {
        conversion.converted().declaration.map(|declaration| Self::of(declaration, tokens))
    }
}

impl Sum for Size {
    fn sum<I: Iterator<Item = Self>>(sizes: I) -> Self {
        let add = |a: Option<usize>, b: Option<usize>| a.into_iter().chain(b).reduce(|a, b| a + b);
        sizes.fold(Self::default(), |sum, size| Self {
            bytes: sum.bytes + size.bytes,
            tokens: add(sum.tokens, size.tokens),
        })
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let tokens =
            self.tokens.map(|tokens| format!(", about {}", crate::text::counted(tokens, "token"))).unwrap_or_default();
        formatter.pad(&(crate::text::bytes(self.bytes) + &tokens))
    }
}

impl Matrix {
    /// Each tool's size: as written, or on the target in `column`.
    pub fn sizes(&self, column: Option<usize>, tokens: bool) -> Vec<Size> {
        let size = |(index, tool)| match column {
            None => Size::before(tool, tokens),
            Some(column) => {
                self.converters()[column].convert(index).and_then(|one| Size::after(&one, tokens)).unwrap_or_default()
            }
        };
        self.catalog().tools().par_iter().enumerate().with_min_len(32).map(size).collect()
    }

    /// The sum of [`sizes`](Self::sizes).
    pub fn total_size(&self, column: Option<usize>, tokens: bool) -> Size {
        self.sizes(column, tokens).into_iter().sum()
    }
}
