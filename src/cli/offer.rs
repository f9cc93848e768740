//! Offers the proxy for a running server that has a fault, and `proxy-entry`, which writes that offer whole.

use std::io::IsTerminal;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, anyhow, bail};

use super::args::ProxyEntryArgs;
use super::output::{Syntax, print_as};
use super::{Outcome, style};
use crate::live::{Concern, Offer, Offers};
use crate::report::Matrix;
use crate::shell::Shell;
use crate::text::{printable, suggestion};
use crate::{Catalog, Content, Options, Target, Targets};

/// On standard error, since no report may hold a part of a configuration.
pub fn say(matrix: &Matrix, concern: Concern) {
    let offers = Offers::for_faults(matrix, concern);
    for sentence in &offers.withheld {
        style::say(style::INFO, "help", &printable(sentence));
    }
    for offer in offers.made {
        let file = offer.server.written.as_ref().and_then(|written| written.file.as_deref());
        let place = file.map_or_else(|| "your client's configuration".into(), |file| file.display().to_string());
        let mut message = format!(
            "the proxy serves the tools of {} converted, and restores each call. Make this its entry in {}:\n\n{}\n",
            printable(&offer.server.name),
            printable(&place),
            offer.shown
        );
        if offer.has_masks() {
            message += "\nKeep your own values where it has •••.";
            if let Some(command) = file.and_then(|file| command(&offer, file)) {
                message += &format!(" To have them filled in, pipe this to your clipboard:\n  {command}");
            }
        }
        style::say(style::INFO, "help", &message);
        say_cautions(&offer);
    }
}

fn say_cautions(offer: &Offer) {
    for caution in &offer.cautions {
        style::say(style::CHANGED, "warning", &printable(caution));
    }
}

/// For a command that has no matrix of its own.
pub fn say_for(catalog: &Catalog, targets: &[Target], options: &Options, concern: Concern) {
    if catalog.tools().iter().any(|tool| tool.configured_server().is_some()) {
        say(&Matrix::new(catalog, targets, options), concern);
    }
}

fn command(offer: &Offer, file: &Path) -> Option<String> {
    let (file, members) = (file.to_string_lossy(), offer.members.join(","));
    let mut words = vec!["toolprism", "proxy-entry", &file, "--server", &offer.server.name];
    if !members.is_empty() {
        words.extend(["--for", &members]);
    }
    Shell::USUAL.line(None, &words.into_iter().map(str::to_owned).collect::<Vec<_>>())
}

pub fn write_entry(args: &ProxyEntryArgs, targets: &Targets) -> Result<Outcome> {
    let list = targets.portable(&args.members)?;
    let Content::Configuration(configuration) = Content::open(&args.file)? else {
        bail!("{} is not an MCP configuration", args.file.display());
    };
    let Some(server) = configuration.servers.iter().find(|server| server.name == args.server) else {
        let names = configuration.servers.iter().map(|server| server.name.as_str());
        bail!("{} has no server `{}`{}", configuration.name, args.server, suggestion(&args.server, names));
    };
    let offer = Offer::new(Arc::new(server.clone()), args.members.clone(), &list)
        .map_err(|why| anyhow!("{} {why}", server.name))?;
    say_cautions(&offer);
    if !std::io::stdout().is_terminal() {
        return print_as(Syntax::Json, |out| writeln!(out, "{}", offer.whole.expose()));
    }
    if offer.has_masks() {
        style::say(style::INFO, "help", "what may be a secret is masked on screen; pipe this to your clipboard");
    }
    print_as(Syntax::Json, |out| offer.shown.lines().try_for_each(|line| writeln!(out, "{}", printable(line))))
}
