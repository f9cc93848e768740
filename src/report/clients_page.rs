//! The generated page of the manual that says which route or target to pick.

use super::manual::GENERATED;
use crate::target::{Order, Route};

const INTRODUCTION: &str = "\
# Which route or target to pick

If your tools reach the model through one of these clients, pick its [route](routes.md). A route shows what the client
sends, including its faults, and whether the provider accepts that. `--to routes` picks every route.

| Client | Version | Recorded | Set-up | Route | Provider's target |
|---|---|---|---|---|---|
";

/// Programs without a route, and what to pick for them.
const OTHERS: &str = "
## Other programs

These programs have no route. Pick the target of the provider that they call.

| Program | Pick | Because |
|---|---|---|
| Google ADK 2.17.1 | `gemini-json` | It changes no constraint |
| OpenAI Agents SDK 0.30.0 | `openai-responses` | It changes no constraint, unless asked for strict schemas |
| Pydantic AI 2.85.0 | `gemini-json`, `openai-responses` or `anthropic` | It changes little; for OpenAI it closes every object |
| Antigravity, Kiro, Cursor | `antigravity`, `antigravity-claude`, `kiro`, `cursor` | Each has an API of its own, and so a [target](targets.md) |
| Your own code, or a gateway | The provider's [target](targets.md) | `convert` writes what to send |
| Any other MCP client | [`mcp`](mcp.md), and the provider's target | `capture` shows what it really sends |
";

/// Each route with its client's version, and where a server's tools stand in its request.
pub fn clients_page() -> String {
    let mut page = format!("{GENERATED}\n\n{INTRODUCTION}");
    for route in Route::all() {
        let Route { id, client, version, recorded, when, target, .. } = &**route;
        page += &format!("| {client} | {version} | {recorded} | {when} | `{id}` | `{target}` |\n");
    }
    page += OTHERS;
    page += "\n## Names and indexes\n\nA provider's error refers to a tool by the name or position that the client \
             gave it. Most clients also send tools of their own. The counts are from a non-interactive run with the \
             default permissions.\n\n\
             | Route | Name for the tool `get` of the server `srv` | Client's own tools | Position of the server's tools |\n|---|---|--:|---|\n";
    for route in Route::all() {
        let prefix =
            if route.names.prefix_is_namespace { String::new() } else { route.names.prefix.replace("{}", "srv") };
        let order = match route.order {
            Order::AsListed if route.own_tools.is_empty() => "As listed",
            Order::AsListed => "After the client's, as listed",
            Order::Alphabetical => "After the client's, by name",
            Order::AlphabeticalWithOwn => "Among the client's, by name",
            Order::InNamespaces => {
                "After the client's, in one namespace for each server; inside it by name, capitals first"
            }
        };
        page += &format!("| `{}` | `{prefix}get` | {} | {order} |\n", route.id, route.own_tools.len());
    }
    page
}
