//! Whatever loads can be exported, explained, and compared with its own export.
#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::fuzz_target;
use toolprism::{Catalog, Converter, ExportOptions, LoadErrorKind, Target, diff};

/// One target for each way of lowering: inlining, two strict modes, nearly as written, and through every usual client.
static TARGETS: LazyLock<[Target; 6]> = LazyLock::new(|| {
    ["gemini", "openai-strict", "anthropic-strict", "openai-responses", "portable", "langchain:gemini"]
        .map(|id| Target::named(id).unwrap())
});

fuzz_target!(|bytes: &[u8]| {
    let Ok(catalog) = Catalog::from_bytes("input", bytes) else { return };
    let mut options = ExportOptions::default();
    options.skip_rejected = true;
    options.allow_over_limit = true;
    for target in TARGETS.iter() {
        let converter = Converter::new(&catalog, target);
        for conversion in converter.conversions() {
            std::hint::black_box(conversion.explained_findings());
        }
        let Ok(export) = converter.export(&options) else { continue };
        match Catalog::from_bytes("export", &export.json) {
            Ok(sent) => {
                std::hint::black_box(diff::compare(&catalog, &sent, std::slice::from_ref(target)));
            }
            // An envelope adds levels.
            Err(error) => assert!(matches!(error.kind, LoadErrorKind::TooDeep), "{error}"),
        }
    }
});
