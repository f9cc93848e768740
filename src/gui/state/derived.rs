//! Values that a job works out again whenever their input changes. The newest input wins.

use std::ops::Deref;
use std::sync::Arc;

use super::jobs::{Progress, Stopped, Task, Workers};

/// A value that is too large to copy or compare in every frame. It equals only its own clones.
pub struct Shared<T>(Arc<T>);

impl<T> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<T> Clone for Shared<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for Shared<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

/// A `T` that is worked out from an input `I`. The last one stays on show meanwhile.
pub struct Derived<I, T> {
    /// What the latest job was started on.
    input: Option<I>,
    task: Option<Task<T>>,
    value: Option<Shared<T>>,
    /// Whether `value` was made from `input`.
    is_current: bool,
}

impl<I, T> Default for Derived<I, T> {
    fn default() -> Self {
        Self { input: None, task: None, value: None, is_current: false }
    }
}

impl<I: PartialEq + Clone + Send + 'static, T: Send + Sync + 'static> Derived<I, T> {
    /// Collects a finished job. If `input` is new, cancels the running job and starts `job` without waiting for it.
    pub fn update(
        &mut self,
        workers: &Workers,
        input: I,
        job: impl FnOnce(I, &Progress) -> Result<T, Stopped> + Send + 'static,
    ) {
        if let Some(value) = Task::finished(&mut self.task) {
            self.is_current = true;
            if let Some(old) = self.value.replace(value.into()) {
                // Freeing a large value takes a moment too.
                workers.detach(move || drop(old));
            }
        }
        if self.input.as_ref() != Some(&input) {
            self.input = Some(input.clone());
            self.is_current = false;
            self.task = Some(workers.spawn(move |progress| job(input, progress)));
        }
    }

    /// Stops the running job. The next update starts it afresh.
    pub fn pause(&mut self) {
        if self.task.is_some() {
            self.task = None;
            self.input = None;
        }
    }

    /// Stops the running job and drops the value that it was to replace. Only a new input starts another.
    pub fn cancel(&mut self) {
        self.task = None;
        self.value = None;
    }

    /// The value, if it is the one for the latest input.
    pub fn current(&self) -> Option<Shared<T>> {
        if self.is_current { self.last() } else { None }
    }

    /// The value, if it was made from `input`.
    pub fn current_for(&self, input: &I) -> Option<Shared<T>> {
        if self.input.as_ref() == Some(input) { self.current() } else { None }
    }

    pub fn last(&self) -> Option<Shared<T>> {
        self.value.clone()
    }

    pub fn task(&self) -> Option<&Task<T>> {
        self.task.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::{self, Sender};
    use std::time::{Duration, Instant};

    use super::*;

    fn workers() -> Workers {
        Workers::new(&egui::Context::default())
    }

    fn until(mut holds: impl FnMut() -> bool) {
        let started = Instant::now();
        while !holds() {
            assert!(started.elapsed() < Duration::from_secs(30), "waited in vain");
            std::thread::yield_now();
        }
    }

    fn doubled(input: u32, _: &Progress) -> Result<u32, Stopped> {
        Ok(input * 2)
    }

    fn settled(derived: &mut Derived<u32, u32>, workers: &Workers, input: u32) -> u32 {
        until(|| {
            derived.update(workers, input, doubled);
            derived.current().is_some()
        });
        *derived.current().unwrap()
    }

    /// Starts a job that ignores being cancelled, and ends with 0 once the sender is dropped.
    fn start_stuck(derived: &mut Derived<u32, u32>, workers: &Workers, input: u32) -> Sender<()> {
        let (hold, held) = mpsc::channel();
        derived.update(workers, input, move |_, _| {
            assert!(held.recv().is_err());
            Ok(0)
        });
        hold
    }

    fn endless(_: u32, progress: &Progress) -> Result<u32, Stopped> {
        loop {
            progress.check()?;
            std::thread::yield_now();
        }
    }

    #[test]
    fn a_replaced_job_neither_holds_up_nor_overwrites_the_newest() {
        let (workers, mut derived) = (workers(), Derived::default());
        let hold = start_stuck(&mut derived, &workers, 1);
        assert_eq!(settled(&mut derived, &workers, 2), 4);
        assert_eq!(settled(&mut derived, &workers, 1), 2);
        drop(hold);
        until(|| !workers.is_busy());
        assert_eq!(settled(&mut derived, &workers, 1), 2);
    }

    #[test]
    fn a_job_stops_when_it_is_replaced_paused_cancelled_or_dropped() {
        type Stop = fn(&mut Derived<u32, u32>, &Workers);
        let ways: [Stop; 4] = [
            |derived, workers| derived.update(workers, 2, doubled),
            |derived, _| derived.pause(),
            |derived, _| derived.cancel(),
            |derived, _| *derived = Derived::default(),
        ];
        for stop in ways {
            let (workers, mut derived) = (workers(), Derived::default());
            derived.update(&workers, 1, endless);
            assert!(workers.is_busy());
            stop(&mut derived, &workers);
            until(|| !workers.is_busy());
        }
    }

    #[test]
    fn a_paused_job_starts_again_and_a_cancelled_one_does_not() {
        let (workers, mut derived) = (workers(), Derived::default());
        derived.update(&workers, 1, endless);
        derived.pause();
        assert_eq!(settled(&mut derived, &workers, 1), 2);

        derived.update(&workers, 2, endless);
        derived.cancel();
        derived.update(&workers, 2, doubled);
        assert!(derived.task().is_none() && derived.last().is_none());
    }

    #[test]
    fn after_a_crash_the_old_value_is_not_current() {
        let (workers, mut derived) = (workers(), Derived::default());
        settled(&mut derived, &workers, 1);
        derived.update(&workers, 2, |_, _| panic!("on purpose"));
        until(|| !workers.is_busy());
        derived.update(&workers, 2, doubled);
        assert_eq!(workers.take_crash().as_deref(), Some("on purpose"));
        assert!(derived.current().is_none() && derived.last().is_some());
    }
}
