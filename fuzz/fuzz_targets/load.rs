//! Any bytes give a catalog or an error, and a catalog's own list loads again with as many tools.
#![no_main]

use libfuzzer_sys::fuzz_target;
use toolprism::{Catalog, LoadErrorKind, ToolKind};

fuzz_target!(|bytes: &[u8]| {
    let catalog = match Catalog::from_bytes("input", bytes) {
        Ok(catalog) => catalog,
        Err(error) => return assert!(error.to_string().starts_with("input ")),
    };
    for tool in catalog.tools() {
        std::hint::black_box(tool.schema_text());
    }
    let list = catalog.to_mcp();
    if catalog.tools().iter().all(|tool| matches!(tool.kind(), ToolKind::Malformed(_))) {
        return;
    }
    match Catalog::from_bytes("list", list.as_bytes()) {
        Ok(again) => assert_eq!(again.tools().len(), catalog.tools().len(), "{list}"),
        // The list puts a schema three levels down.
        Err(error) => assert!(matches!(error.kind, LoadErrorKind::TooDeep), "{error}: {list}"),
    }
});
