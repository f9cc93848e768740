//! No command: open the window, or where there can be none, show the same in the terminal.

use anyhow::{Result, bail};

use super::args::WindowArgs;
use super::{Outcome, check, diff, print_styled, style};
use crate::report::{Gate, Matrix, Report, wording};
use crate::{Catalog, Converter, Options, Target, Targets};

pub fn run(args: WindowArgs, targets: Targets) -> Result<Outcome> {
    let target = args.to.as_deref().map(|id| targets.get(id)).transpose()?;
    let input = &args.input;
    // The window reads files itself, so that it can watch them and stay open on a bad one.
    let is_live = input.mcp.len() + input.mcp_url.len() + input.server.len() > 0
        || input.files.iter().any(|path| path.as_os_str() == "-");
    let loaded = is_live.then(|| input.load()).transpose()?;
    let Err(missing) = window(&args, loaded.clone(), target.clone(), &targets) else { return Ok(Outcome::Clean) };
    if input.is_empty() {
        bail!(
            "the window cannot open: {missing}\nName a file to see its verdicts here, or see --help for the commands."
        );
    }
    let catalog = loaded.map_or_else(|| input.load(), Ok)?;
    style::say(style::CHANGED, "no window", &format!("{missing}\nThe verdicts and tree diffs follow here instead."));
    let main = targets.main();
    let matrix = Matrix::new(&catalog, &main, &Options::default());
    let converter = Converter::new(&catalog, target.as_ref().unwrap_or(&main[0]));
    print_styled(|out| {
        check::summary(Report { matrix: &matrix, gate: &Gate::default(), tokens: false }, out)?;
        writeln!(out)?;
        converter.conversions().try_for_each(|conversion| diff::tree_diff(&conversion, out))?;
        writeln!(out, "{}", wording::VERIFIED)
    })
}

#[cfg(feature = "gui")]
fn window(args: &WindowArgs, loaded: Option<Catalog>, target: Option<Target>, targets: &Targets) -> Result<(), String> {
    let files = if loaded.is_some() { Vec::new() } else { args.input.files.clone() };
    crate::gui::run(crate::gui::Launch {
        files,
        loaded,
        target,
        targets: targets.clone(),
        ..crate::gui::Launch::for_user()
    })
}

#[cfg(not(feature = "gui"))]
fn window(_: &WindowArgs, _: Option<Catalog>, _: Option<Target>, _: &Targets) -> Result<(), String> {
    Err("this build has no window; it was made without the `gui` feature.".into())
}
