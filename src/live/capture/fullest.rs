//! Picks one of a client's requests. Its first may be for a title, or leave the MCP tools for later.

use std::time::{Duration, Instant};

use super::tools::Captured;
use super::{Capture, Refusal};

/// A client that never stops retrying gets this long from its first request with tools.
const LONGEST_RETRYING: Duration = Duration::from_secs(60);

/// The request with the most tools so far; of equals, the first.
#[derive(Default)]
pub struct Fullest(Option<Kept>);

/// A request's tools, and the times that decide how long a fuller one is waited for.
struct Kept {
    tools: Captured,
    first_request: Instant,
    last_request: Instant,
}

impl Fullest {
    /// A client that has sent nothing for this long is done.
    pub const QUIET: Duration = Duration::from_secs(3);

    /// Waits at most `timeout` for one request. Says how many tools it had, or why it was turned away.
    pub fn listen(&mut self, capture: &Capture, timeout: Duration) -> Option<Result<usize, Refusal>> {
        let outcome = capture.receive(timeout)?;
        Some(self.add(outcome, Instant::now()))
    }

    fn add(&mut self, outcome: Result<Captured, Refusal>, now: Instant) -> Result<usize, Refusal> {
        if let Some(kept) = &mut self.0
            && !matches!(outcome, Err(Refusal::WebPage))
        {
            kept.last_request = now;
        }
        let tools = outcome?;
        let new_count = count(&tools);
        match &mut self.0 {
            None => self.0 = Some(Kept { tools, first_request: now, last_request: now }),
            Some(kept) if new_count > count(&kept.tools) => kept.tools = tools,
            Some(_) => {}
        }
        Ok(new_count)
    }

    /// Whether there are tools, and no more are to be expected.
    pub fn is_settled(&self) -> bool {
        self.is_settled_at(Instant::now())
    }

    fn is_settled_at(&self, now: Instant) -> bool {
        let Some(kept) = &self.0 else { return false };
        now - kept.last_request >= Self::QUIET || now - kept.first_request >= LONGEST_RETRYING
    }

    pub fn into_tools(self) -> Option<Captured> {
        Some(self.0?.tools)
    }
}

fn count((_, catalog): &Captured) -> usize {
    catalog.tools().len()
}

#[cfg(test)]
#[allow(clippy::unwrap_used)]
mod tests {
    use super::super::tools::tools_of;
    use super::*;

    #[test]
    fn the_quiet_starts_with_the_first_tools_and_again_with_each_request_of_the_client() {
        let start = Instant::now();
        let at = |seconds| start + Duration::from_secs(seconds);
        let mut fullest = Fullest::default();
        fullest.add(Err(Refusal::NoTools), at(0)).unwrap_err();
        assert!(!fullest.is_settled_at(at(100)));

        fullest.add(tools_of(br#"{"tools": [{"name": "a"}]}"#), at(100)).unwrap();
        fullest.add(Err(Refusal::NoTools), at(102)).unwrap_err();
        fullest.add(Err(Refusal::WebPage), at(104)).unwrap_err();
        assert!(!fullest.is_settled_at(at(104)) && fullest.is_settled_at(at(105)));

        fullest.add(Err(Refusal::NoTools), at(159)).unwrap_err();
        assert!(!fullest.is_settled_at(at(159)) && fullest.is_settled_at(at(160)));
    }
}
