//! JSON with comments and trailing commas.

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};

/// `text` with its comments and trailing commas blanked, so that every offset stays; `None` if it has none.
pub(super) fn without_extras(text: &str) -> Option<String> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let mut blanks = Vec::new();
    let mut comma = None;
    let mut after_value = false;
    while let Ok(Some(token)) = scanner.scan() {
        let span = scanner.token_start()..scanner.token_end();
        match token {
            Token::CommentLine(_) | Token::CommentBlock(_) => {
                blanks.push(span);
                continue;
            }
            Token::CloseBrace | Token::CloseBracket => blanks.extend(comma.take()),
            Token::Comma if after_value => comma = Some(span),
            _ => comma = None,
        }
        after_value = !matches!(token, Token::Comma | Token::Colon | Token::OpenBrace | Token::OpenBracket);
    }
    if blanks.is_empty() {
        return None;
    }
    let mut bytes = text.as_bytes().to_vec();
    for span in blanks {
        bytes.get_mut(span)?.fill(b' ');
    }
    String::from_utf8(bytes).ok()
}
