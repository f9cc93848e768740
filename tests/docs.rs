//! The generated pages of the manual are not stale.
#![allow(clippy::unwrap_used)]

use toolprism::report::manual;

#[test]
fn generated_pages_are_current() {
    let pages = [
        ("rules.md", manual::rules_page()),
        ("targets.md", manual::targets_page()),
        ("clients.md", manual::clients_page()),
    ];
    for (name, page) in pages {
        let path = format!("{}/docs/{name}", env!("CARGO_MANIFEST_DIR"));
        if std::env::var_os("UPDATE_DOCS").is_some() {
            std::fs::write(&path, &page).unwrap();
        }
        let committed = std::fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        assert!(committed == page, "docs/{name} is stale; run UPDATE_DOCS=1 cargo test --test docs");
    }
}
