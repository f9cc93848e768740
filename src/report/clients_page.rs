//! The generated page of the manual that says which route or target to pick.

use super::manual::GENERATED;
use crate::target::{Order, Route};

const INTRODUCTION: &str = "\
# Which route or target to pick

If your tools reach the model through one of these clients, pick its [route](routes.md). It shows what that client
sends, faults and all, and what the provider does with that. `--to routes` picks them all.

| Client | Version | Recorded | Set-up | Pick | Read as |
|---|---|---|---|---|---|
";

/// Programs without a route, and what to pick for them.
const OTHERS: &str = "
## Other programs

These have no route. Pick the target that reads what they send.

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
    page += "\n## Names and indexes\n\nA provider's error uses these. A client's own tools are those of a run without \
             questions and with the default permissions.\n\n\
             | Route | `get` of the server `srv` | Own tools | The server's tools stand |\n|---|---|--:|---|\n";
    for route in Route::all() {
        let prefix =
            if route.names.prefix_is_namespace { String::new() } else { route.names.prefix.replace("{}", "srv") };
        let order = match route.order {
            Order::AsListed if route.own_tools.is_empty() => "As listed",
            Order::AsListed => "After those, as listed",
            Order::Alphabetical => "After those, by name",
            Order::AlphabeticalWithOwn => "Among those, by name",
            Order::InNamespaces => "After those, in one namespace for each server; inside it by name, capitals first",
        };
        page += &format!("| `{}` | `{prefix}get` | {} | {order} |\n", route.id, route.own_tools.len());
    }
    page
}
