//! The kinds of thing that clients do. Each finding is a whole sentence that its step writes, as it names the client.

use crate::rule::{Example, Rule};

pub(crate) mod client_fatal {
    use super::*;

    pub(crate) static RULE: Rule = Rule {
        id: "client-fatal",
        label: "costs the whole server",
        did: "{}",
        what: "The client does not survive this tool. It goes on without any of the server's tools, or sends no request.",
        why: "Some clients print no warning, so the model just seems to ignore the server.",
        example: Example::Argument("gemini-cli", "true"),
    };
}

pub(crate) mod client_drops_tool {
    use super::*;

    pub(crate) static RULE: Rule = Rule {
        id: "client-drops-tool",
        label: "tool dropped",
        did: "{}",
        what: "The client leaves this tool out, and sends the others.",
        why: "The model cannot call a tool that it never saw.",
        example: Example::Argument("codex", r#"{"type":"string","encrypted":true}"#),
    };
}

pub(crate) mod client_hides_tool {
    use super::*;

    pub(crate) static RULE: Rule = Rule {
        id: "client-hides-tool",
        label: "only for the app",
        did: "{}",
        what: "The client leaves out a tool whose `_meta.ui.visibility` does not name the model. That fails nothing.",
        why: "The server asks for it: only its own user interface calls this tool.",
        example: Example::Input(
            "codex",
            r#"{"name":"refresh","inputSchema":{"type":"object"},"_meta":{"ui":{"visibility":["app"]}}}"#,
        ),
    };
}

pub(crate) mod client_loses_shape {
    use super::*;

    pub(crate) static RULE: Rule = Rule {
        id: "client-loses-shape",
        label: "shape lost",
        did: "{}",
        what: "The client removes what says which parts a value has: a reference, a union, properties or items.",
        why: "The model must guess the parts, and the tool then refuses its guess.",
        example: Example::Argument("ollama-python", r#"{"type":"object","properties":{"id":{"type":"integer"}}}"#),
    };
}

pub(crate) mod client_changes_values {
    use super::*;

    pub(crate) static RULE: Rule = Rule {
        id: "client-changes-values",
        label: "other values",
        did: "{}",
        what: "The client changes a type, a list of values or what is required.",
        why: "A call that is right by what the model saw can be wrong for the tool, and a right one may be out of its reach.",
        example: Example::Argument("opencode:gemini", r#"{"type":"integer","enum":[1,2]}"#),
    };
}

pub(crate) mod client_removes_constraint {
    use super::*;

    pub(crate) static RULE: Rule = Rule {
        id: "client-removes-constraint",
        label: "constraint lost",
        did: "{}",
        what: "The client removes a bound, a pattern or a condition, and does not describe it.",
        why: "The model learns of the constraint only when the tool refuses a call. Say it in the description too.",
        example: Example::Argument("codex", r#"{"type":"integer","minimum":1}"#),
    };
}

pub(crate) mod client_removes_hint {
    use super::*;

    pub(crate) static RULE: Rule = Rule {
        id: "client-removes-hint",
        label: "hint lost",
        did: "{}",
        what: "The client removes or cuts a description, a default, a format or an example. The same calls are valid.",
        why: "The model reads these, and chooses its values by them.",
        example: Example::Argument("codex", r#"{"type":"string","format":"date"}"#),
    };
}

pub(crate) mod client_rewrites {
    use super::*;

    pub(crate) static RULE: Rule = Rule {
        id: "client-rewrites",
        label: "rewritten",
        did: "{}",
        what: "The client says the same in another way, removes what says nothing, or adds something for its own use.",
        why: "A provider's error speaks of what the client sent, not of what you wrote.",
        example: Example::Argument("gemini-cli", r#"{"type":["string","null"]}"#),
    };
}

pub(crate) mod client_renames {
    use super::*;

    pub(crate) static RULE: Rule = Rule {
        id: "client-renames",
        label: "renamed",
        did: "{}",
        what: "The client sends the tool under another name, and maps calls back itself. `--server-name` sets the server's part.",
        why: "The provider's limits and errors are about that name.",
        example: Example::Argument("claude-code", r#"{"type":"string"}"#),
    };
}

pub(crate) mod client_expands {
    use super::*;

    pub(crate) static RULE: Rule = Rule {
        id: "client-expands",
        label: "too large to show",
        did: "{}",
        what: "The client writes references out past the limits on expansion, so what it sends is not worked out. \
               `--max-nodes` and `--max-bytes` raise them.",
        why: "A few definitions that use each other can grow to any size.",
        example: Example::Large("langchain:openai", crate::client::steps::references::doubling_definitions),
    };
}

pub(crate) mod lost_in_typescript {
    use super::*;

    pub(crate) static RULE: Rule = Rule {
        id: "lost-in-typescript",
        label: "lost in TypeScript",
        did: "{}",
        what: "Warns about what is lost where the model reads a TypeScript declaration instead of the schema. \
               The verdict is about the schema.",
        why: "Codex gives its default model no JSON Schema.",
        example: Example::Argument("codex", r#"{"type":"integer"}"#),
    };
}
