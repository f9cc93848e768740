//! Asks an MCP server for its tools. No tool is ever called, and no child process outlives the request.

use std::collections::HashSet;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, CommandWrap, KillOnDrop};
use rmcp::model::{ClientCapabilities, ClientConfig, ClientRequest, CustomRequest, Implementation, ProtocolVersion};
use rmcp::service::{ClientInitializeError, ClientLifecycleMode, RunningService, serve_client_with_lifecycle};
use rmcp::transport::async_rw::AsyncRwTransport;
use rmcp::transport::streamable_http_client::{StreamableHttpClientTransport, StreamableHttpClientTransportConfig};
use rmcp::{RoleClient, transport::IntoTransport};
use serde_json::{Value, json};
use tokio::io::AsyncReadExt;

use crate::load::{Catalog, LoadErrorKind, MAX_BYTES, Secret, Server, Transport};

/// How long a server gets for its whole list.
pub const DEFAULT_TIMEOUT: Duration = Duration::from_secs(30);
const STDERR_TAIL: usize = 4096;
const GRACE: Duration = Duration::from_millis(300);

/// Why a server gave no tools. The server's secrets are masked in it.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{server}: {cause}")]
pub struct ConnectError {
    /// The server's name.
    pub server: String,
    /// What happened, with the end of the server's stderr where there is one.
    pub cause: String,
}

impl Server {
    /// A server from a command line, or from an `http` or `https` address with `Name: value` headers.
    pub fn from_address(address: &str, headers: &[String]) -> Result<Self, ConnectError> {
        let fail = |cause: &str| ConnectError { server: "the server".into(), cause: cause.into() };
        if address.starts_with("http://") || address.starts_with("https://") {
            let header = |line: &String| {
                line.split_once(':').map(|(name, value)| (name.trim().to_owned(), Secret::new(value.trim())))
            };
            let headers =
                headers.iter().map(header).collect::<Option<_>>().ok_or(fail("a header is written `Name: value`"))?;
            let name = Transport::Http { url: Secret::new(address), headers: Vec::new() }.summary();
            return Ok(Self { name, transport: Transport::Http { url: Secret::new(address), headers } });
        }
        // The splitter reads a backslash as an escape, which would eat Windows paths.
        let line = if cfg!(windows) { address.replace('\\', "/") } else { address.to_owned() };
        let mut words =
            shell_words::split(&line).map_err(|_| fail("the command has an unclosed quote"))?.into_iter().peekable();
        let assignment = |word: &String| {
            word.split_once('=')
                .filter(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
                .map(|(name, value)| (name.to_owned(), Secret::new(value)))
        };
        let environment =
            std::iter::from_fn(|| words.peek().and_then(assignment).inspect(|_| drop(words.next()))).collect();
        let program = words.next().ok_or(fail("the command is empty"))?;
        Ok(Self {
            name: program.clone(),
            transport: Transport::Command {
                program,
                arguments: words.map(Secret::new).collect(),
                environment,
                folder: None,
            },
        })
    }
}

/// Every page of the server's `tools/list`. It gives up after `timeout`, or once `cancelled` is set.
pub fn list_tools(server: &Server, timeout: Duration, cancelled: &AtomicBool) -> Result<Catalog, ConnectError> {
    let fail = |cause: String| ConnectError { server: server.name.clone(), cause: server.transport.masked(&cause) };
    let transport = expanded(&server.transport).map_err(fail)?;
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().map_err(|error| fail(error.to_string()))?;
    let outcome = runtime.block_on(async {
        let deadline = tokio::time::Instant::now() + timeout;
        let attempt = |lifecycle| attempt(&transport, lifecycle, Stop { deadline, timeout, cancelled });
        match attempt(ClientLifecycleMode::Initialize).await {
            // Servers of the newest protocol version have no handshake.
            Err(Failure::Handshake(first)) => {
                attempt(ClientLifecycleMode::Discover { preferred_versions: vec![ProtocolVersion::LATEST] })
                    .await
                    .map_err(|_| first)
            }
            other => other.map_err(|(Failure::Handshake(cause) | Failure::Other(cause))| cause),
        }
    });
    runtime.shutdown_background();
    let tools = outcome.map_err(|cause| fail(transport.masked(&cause)))?;
    Catalog::from_bytes(&server.name, format!("{:#}", json!({"tools": tools})).as_bytes()).map_err(|error| match error
        .kind
    {
        LoadErrorKind::NoTools => fail("it lists no tools".into()),
        kind => fail(format!("its list {kind}")),
    })
}

enum Failure {
    Handshake(String),
    Other(String),
}

impl From<String> for Failure {
    fn from(cause: String) -> Self {
        Self::Other(cause)
    }
}

#[derive(Clone, Copy)]
struct Stop<'a> {
    deadline: tokio::time::Instant,
    timeout: Duration,
    cancelled: &'a AtomicBool,
}

impl Stop<'_> {
    async fn unless_stopped(
        self,
        work: impl Future<Output = Result<Vec<Value>, Failure>>,
    ) -> Result<Vec<Value>, Failure> {
        let cancelled = async {
            while !self.cancelled.load(Ordering::Relaxed) {
                tokio::time::sleep(Duration::from_millis(25)).await;
            }
        };
        tokio::select! {
            outcome = work => outcome,
            () = cancelled => Err("it was cancelled".to_owned().into()),
            () = tokio::time::sleep_until(self.deadline) => Err(format!(
                "it gave no readable answer within the time limit of {} s. It may not speak MCP, or its answer may not be valid JSON on one line",
                self.timeout.as_secs_f64()
            ).into()),
        }
    }
}

/// Fills in `${NAME}`, `${env:NAME}` and `${NAME:-default}`, as clients do.
fn expanded(transport: &Transport) -> Result<Transport, String> {
    let expand = |secret: &Secret| -> Result<Secret, String> {
        let (mut text, mut rest) = (String::new(), secret.expose());
        while let Some((before, (name, after))) =
            rest.split_once("${").and_then(|(before, inside)| Some((before, inside.split_once('}')?)))
        {
            let (name, default) =
                name.split_once(":-").map_or((name, None), |(name, default)| (name, Some(default.to_owned())));
            let value = std::env::var(name.trim_start_matches("env:")).ok().or(default);
            text = text
                + before
                + &value.ok_or(format!("its configuration needs the variable {name}, which is not set"))?;
            rest = after;
        }
        Ok(Secret::new(text + rest))
    };
    let pairs = |pairs: &[(String, Secret)]| {
        pairs.iter().map(|(name, value)| Ok((name.clone(), expand(value)?))).collect::<Result<_, String>>()
    };
    Ok(match transport {
        Transport::Command { program, arguments, environment, folder } => Transport::Command {
            program: expand(&Secret::new(program))?.expose().to_owned(),
            arguments: arguments.iter().map(expand).collect::<Result<_, _>>()?,
            environment: pairs(environment)?,
            folder: folder.clone(),
        },
        Transport::Http { url, headers } => Transport::Http { url: expand(url)?, headers: pairs(headers)? },
    })
}

async fn attempt(transport: &Transport, lifecycle: ClientLifecycleMode, stop: Stop<'_>) -> Result<Vec<Value>, Failure> {
    match transport {
        Transport::Http { url, headers } => {
            let header = |(name, value): &(String, Secret)| {
                name.parse().ok().zip(value.expose().parse().ok()).ok_or(format!("the header {name} is not valid"))
            };
            let config = StreamableHttpClientTransportConfig::with_uri(url.expose())
                .custom_headers(headers.iter().map(header).collect::<Result<_, _>>()?);
            let config = config.max_json_response_size(MAX_BYTES).max_sse_event_size(MAX_BYTES);
            stop.unless_stopped(session(StreamableHttpClientTransport::from_config(config), lifecycle)).await
        }
        Transport::Command { program, arguments, environment, folder } => {
            let mut command =
                rmcp::transport::which_command(program).unwrap_or_else(|_| tokio::process::Command::new(program));
            command
                .args(arguments.iter().map(Secret::expose))
                .envs(environment.iter().map(|(name, value)| (name, value.expose())));
            command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
            if let Some(folder) = folder {
                command.current_dir(folder);
            }
            // Launchers such as npx start the real server as a child, so the whole group is ended.
            let mut command = CommandWrap::from(command);
            #[cfg(unix)]
            command.wrap(process_wrap::tokio::ProcessGroup::leader());
            #[cfg(windows)]
            command.wrap(process_wrap::tokio::JobObject);
            let child = command
                .wrap(KillOnDrop)
                .spawn()
                .map_err(|error| format!("`{program}` could not be started: {error}"))?;
            talk_to(child, lifecycle, stop).await
        }
    }
}

async fn talk_to(
    mut child: Box<dyn ChildWrapper>,
    lifecycle: ClientLifecycleMode,
    stop: Stop<'_>,
) -> Result<Vec<Value>, Failure> {
    let pipes = child.stdout().take().zip(child.stdin().take()).zip(child.stderr().take());
    let ((stdout, stdin), mut stderr) = pipes.ok_or("it has no pipes".to_owned())?;
    let tail = Arc::new(Mutex::new(Vec::new()));
    let kept = tail.clone();
    let reader = tokio::spawn(async move {
        let mut chunk = [0; STDERR_TAIL];
        while let (Ok(length @ 1..), Ok(mut tail)) = (stderr.read(&mut chunk).await, kept.lock()) {
            tail.extend(&chunk[..length]);
            let excess = tail.len().saturating_sub(STDERR_TAIL);
            tail.drain(..excess);
        }
    });
    let outcome = stop
        .unless_stopped(session(AsyncRwTransport::new(stdout, stdin).with_max_line_length(MAX_BYTES), lifecycle))
        .await;
    // Its input is closed by now. A server that ends by itself can clean up, such as a container that it runs.
    let status = tokio::time::timeout(GRACE, child.wait()).await.ok().and_then(Result::ok);
    let _ = child.start_kill();
    let _ = tokio::time::timeout(GRACE, async { (child.wait().await, reader.await) }).await;
    let Err(Failure::Other(cause)) = outcome else { return outcome };
    let cause = status
        .filter(|status| !status.success() || cause.contains("closed"))
        .map_or(cause, |status| format!("it ended before it listed its tools ({status})"));
    let text = tail.lock().map(|tail| String::from_utf8_lossy(&tail).into_owned()).unwrap_or_default();
    // The first line of a full buffer may be the end of a secret, which masking would miss.
    let lines: Vec<_> =
        text.lines().skip(usize::from(text.len() >= STDERR_TAIL && text.trim_end().contains('\n'))).collect();
    let end = lines[lines.len().saturating_sub(12)..].join("\n  ");
    Err(if end.is_empty() { cause } else { format!("{cause}. The end of its stderr:\n  {end}") }.into())
}

fn with_causes(error: &dyn std::error::Error) -> String {
    let texts: Vec<_> = std::iter::successors(Some(error), |error| error.source()).map(ToString::to_string).collect();
    crate::text::clipped(&texts.join(": "), 2000).into_owned()
}

async fn session<T, E, A>(transport: T, lifecycle: ClientLifecycleMode) -> Result<Vec<Value>, Failure>
where
    T: IntoTransport<RoleClient, E, A>,
    E: std::error::Error + Send + Sync + 'static,
{
    let mut client =
        ClientConfig::new(ClientCapabilities::default(), Implementation::new("toolprism", env!("CARGO_PKG_VERSION")));
    if matches!(lifecycle, ClientLifecycleMode::Initialize) {
        client.protocol_version = ProtocolVersion::LATEST_WITH_INITIALIZE;
    }
    let service = serve_client_with_lifecycle(client, transport, lifecycle).await.map_err(|error| match error {
        ClientInitializeError::JsonRpcError(error) => {
            Failure::Handshake(format!("it refused the handshake: {}", error.message))
        }
        ClientInitializeError::TransportError { error, .. } => {
            Failure::Other(format!("it could not be reached: {}", with_causes(&*error.error)))
        }
        other => Failure::Other(with_causes(&other)),
    })?;
    let tools = pages(&service).await;
    let _ = tokio::time::timeout(GRACE, service.cancel()).await;
    Ok(tools?)
}

/// The typed request would fail a whole page for one malformed tool, so the list is asked for as plain JSON.
async fn pages(service: &RunningService<RoleClient, ClientConfig>) -> Result<Vec<Value>, String> {
    let (mut tools, mut cursors, mut bytes) = (Vec::new(), HashSet::new(), 0);
    let mut parameters = json!({});
    loop {
        let request = ClientRequest::CustomRequest(CustomRequest::new("tools/list", Some(parameters)));
        let answer = service
            .send_request(request)
            .await
            .map_err(|error| format!("tools/list failed: {}", with_causes(&error)))?;
        let mut page = serde_json::to_value(answer).map_err(|error| error.to_string())?;
        bytes += page.to_string().len();
        tools.append(
            page.get_mut("tools")
                .and_then(Value::as_array_mut)
                .ok_or("its answer to tools/list has no list of tools")?,
        );
        match page.get("nextCursor").and_then(Value::as_str).filter(|cursor| !cursor.is_empty()) {
            None => return Ok(tools),
            Some(_) if bytes > MAX_BYTES => return Err(format!("its list {}", LoadErrorKind::TooLarge)),
            Some(cursor) if !cursors.insert(cursor.to_owned()) => {
                return Err("its pages never end: it repeats a cursor".into());
            }
            Some(cursor) => parameters = json!({"cursor": cursor}),
        }
    }
}
