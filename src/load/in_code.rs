//! Tools that source code makes when it runs. None can be read, but none may go unnoticed.

use super::envelope::Keys;
use super::literal;

/// Decorators that turn a function into a tool, without what stands before their last dot.
const DECORATORS: Keys = Keys(&["tool", "function_tool", "tool_plain", "beta_tool", "kernel_function"]);
/// Functions that make or register a tool.
const MAKERS: Keys = Keys(&["tool", "registerTool", "addTool", "defineTool", "createTool", "makeTool", "newTool"]);
/// The bytes that are searched around a sign, since a minified file is one line.
const NEAR: usize = 1000;

/// A place where code makes a tool.
#[derive(Clone, Copy)]
pub(super) struct MadeTool<'a> {
    pub offset: usize,
    /// `None` where only the running program knows it.
    pub name: Option<&'a str>,
}

/// The tool that the `@` at `at` makes, as in `@mcp.tool()`.
pub(super) fn decorated(text: &str, at: usize) -> Option<MadeTool<'_>> {
    let rest = near_start(&text[at + 1..]);
    let path = &rest[..rest.find(|c| !is_in_name(c) && c != '.').unwrap_or(rest.len())];
    if !DECORATORS.has_exactly(path.rsplit('.').next()?) || !line_before(text, at).is_empty() {
        return None;
    }
    let name = rest.split_once("def ").and_then(|(_, after)| after.split(|c| !is_in_name(c)).next());
    Some(MadeTool { offset: at, name })
}

/// The tool that the call of `function` makes, whose bracket is at `at`, as in `server.tool("name", …)`.
pub(super) fn called<'a>(text: &'a str, function: &str, at: usize) -> Option<MadeTool<'a>> {
    if !MAKERS.has(function) {
        return None;
    }
    let offset = at - function.len();
    if line_before(text, offset).starts_with(['#', '/', '*', '@']) {
        return None;
    }
    let arguments = literal::after_comments(near_start(&text[at + 1..]));
    if let Some(quoted) = arguments.strip_prefix(['"', '\'', '`']) {
        return Some(MadeTool { offset, name: quoted.split(['"', '\'', '`']).next() });
    }
    // A literal argument is read as any other value is, and "the tool(s)" is prose.
    let has_variable = arguments.starts_with(is_in_name) && !literal::begins_object_call(arguments);
    (has_variable && text[..offset].ends_with('.')).then_some(MadeTool { offset, name: None })
}

/// Whether the braces that close in `rest` take an object apart, as `const { name, inputSchema } = tool` does.
pub(super) fn is_pattern(rest: &str) -> bool {
    let Some((_, after)) = near_start(rest).split_once('}') else { return false };
    let after = after.trim_start();
    let is_parameter = after.trim_start_matches([')', ' ']).starts_with(['=', ':', '{']);
    is_parameter || ["from ", "of "].iter().any(|word| after.starts_with(word))
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn near_start(text: &str) -> &str {
    &text[..text.floor_char_boundary(NEAR)]
}

/// What stands before `at` on its line, without the indentation.
fn line_before(text: &str, at: usize) -> &str {
    let near = &text[text.floor_char_boundary(at.saturating_sub(NEAR))..at];
    near.rsplit('\n').next().unwrap_or(near).trim_start()
}
