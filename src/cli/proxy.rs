//! `proxy`: serves another server's portable list on standard input and output.

use std::process::ExitStatus;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use anyhow::{Context, Result, ensure};

use super::args::ProxyArgs;
use super::{Outcome, style};
use crate::interrupt::Interrupt;
use crate::live::{Proxy, Warnings};
use crate::{Server, Targets};

pub fn run(args: &ProxyArgs, targets: &Targets) -> Result<Outcome> {
    let warnings = Warnings::to(|warning| style::say(style::CHANGED, "toolprism", warning))?;
    let proxy = Proxy {
        target: targets.portable(&args.members)?,
        options: Proxy::options(args.server_name.clone(), args.unroll),
        included_tools: args.include_tool.clone(),
        excluded_tools: args.exclude_tool.clone(),
        warnings: warnings.clone(),
    };
    let cancelled = Arc::<AtomicBool>::default();
    let guard = Interrupt::guard(&cancelled);
    let outcome = match args.command.split_first() {
        Some((program, arguments)) => in_front_of_command(proxy, program, arguments, &cancelled),
        None => in_front_of_address(proxy, args, &cancelled),
    };
    warnings.flush();
    guard.finish();
    outcome
}

fn in_front_of_command(proxy: Proxy, program: &str, arguments: &[String], cancelled: &AtomicBool) -> Result<Outcome> {
    let status = proxy.run_command(program, arguments, cancelled);
    let status = status.with_context(|| format!("`{}` could not be started", crate::load::shown_program(program)))?;
    Ok(status.map_or(Outcome::Clean, |status| Outcome::Status(code_of(status))))
}

/// As a shell gives it.
fn code_of(status: ExitStatus) -> i32 {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return 128 + signal;
    }
    status.code().unwrap_or(1)
}

fn in_front_of_address(proxy: Proxy, args: &ProxyArgs, cancelled: &AtomicBool) -> Result<Outcome> {
    let url = args.mcp_url.as_deref().unwrap_or_default();
    ensure!(url.starts_with("http://") || url.starts_with("https://"), "--mcp-url takes an http or https address");
    let mut headers = args.header.clone();
    for pair in &args.header_env {
        let (name, variable) = pair.split_once('=').context("--header-env is written NAME=VARIABLE")?;
        headers.push(format!("{name}: ${{{variable}}}"));
    }
    proxy.run_remote(&Server::from_address(url, &headers)?, cancelled)?;
    Ok(Outcome::Clean)
}
