//! Work off the frame. The newest input wins, and a crash becomes a message.

use std::any::Any;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

const STACK: usize = 16 << 20;
/// Work that ends sooner shows no progress, which would only flicker.
const NOTICEABLE: Duration = Duration::from_millis(200);

#[derive(Clone)]
pub struct Workers {
    context: egui::Context,
    running: Arc<AtomicUsize>,
    crash: Arc<Mutex<Option<String>>>,
}

#[derive(Clone, Default)]
pub struct Progress {
    pub done: Arc<AtomicUsize>,
    pub cancelled: Arc<AtomicBool>,
}

/// One piece of work. Dropping it cancels it.
pub struct Task<T> {
    result: Receiver<T>,
    started: Instant,
    pub progress: Progress,
}

pub fn crash_message(crash: &(dyn Any + Send)) -> String {
    crash
        .downcast_ref::<String>()
        .cloned()
        .or(crash.downcast_ref::<&str>().map(|text| (*text).to_owned()))
        .unwrap_or_default()
}

impl Workers {
    pub fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), running: Arc::default(), crash: Arc::default() }
    }

    pub fn spawn<T: Send + 'static>(&self, work: impl FnOnce(&Progress) -> T + Send + 'static) -> Task<T> {
        let (sender, result) = mpsc::channel();
        let (progress, workers) = (Progress::default(), self.clone());
        let task = Task { result, started: Instant::now(), progress: progress.clone() };
        self.running.fetch_add(1, Ordering::SeqCst);
        let spawned = std::thread::Builder::new().stack_size(STACK).spawn(move || {
            match panic::catch_unwind(AssertUnwindSafe(|| work(&progress))) {
                Ok(value) => drop(sender.send(value)),
                Err(crash) => workers.report(crash_message(&*crash)),
            }
            drop(sender);
            workers.running.fetch_sub(1, Ordering::SeqCst);
            workers.context.request_repaint();
        });
        if let Err(error) = spawned {
            self.running.fetch_sub(1, Ordering::SeqCst);
            self.report(error.to_string());
        }
        task
    }

    fn report(&self, message: String) {
        self.crash.lock().into_iter().for_each(|mut crash| *crash = Some(message.clone()));
    }

    pub fn take_crash(&self) -> Option<String> {
        self.crash.lock().ok()?.take()
    }

    pub fn is_busy(&self) -> bool {
        self.running.load(Ordering::SeqCst) > 0
    }

    pub fn context(&self) -> &egui::Context {
        &self.context
    }
}

impl<T> Task<T> {
    /// Takes the result out of `slot` once it is there. The slot is emptied after a crash too.
    pub fn finished(slot: &mut Option<Self>) -> Option<T> {
        match slot.as_ref()?.result.try_recv() {
            Err(TryRecvError::Empty) => None,
            ended => slot.take().and(ended.ok()),
        }
    }

    pub fn cancel(&self) {
        self.progress.cancelled.store(true, Ordering::Relaxed);
    }

    /// Whether it has run long enough to be shown. Asks for a frame to look again.
    pub fn is_slow(&self, context: &egui::Context) -> bool {
        context.request_repaint_after(NOTICEABLE / 2);
        self.started.elapsed() > NOTICEABLE
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel();
    }
}

/// A value that is worked out again whenever its key changes. The last one stays on show meanwhile.
pub struct Derived<K, T> {
    wanted: Option<K>,
    task: Option<Task<T>>,
    /// The key of the running task, or else of the value.
    started: Option<K>,
    value: Option<Arc<T>>,
}

impl<K, T> Default for Derived<K, T> {
    fn default() -> Self {
        Self { wanted: None, task: None, started: None, value: None }
    }
}

impl<K: PartialEq + Clone, T: Send + Sync + 'static> Derived<K, T> {
    /// Collects what has finished, and starts the work that `prepare` gives if `key` is new. One task runs at a time.
    pub fn update<W>(&mut self, workers: &Workers, key: K, prepare: impl FnOnce() -> W) -> Option<Arc<T>>
    where
        W: FnOnce(&Progress) -> T + Send + 'static,
    {
        if let Some(value) = Task::finished(&mut self.task) {
            // Freeing a large result takes a moment too.
            self.value.replace(Arc::new(value)).map(|old| workers.spawn(move |_| drop(old)));
        }
        if self.started.as_ref() != Some(&key) {
            match &self.task {
                Some(outdated) => outdated.cancel(),
                None => (self.task, self.started) = (Some(workers.spawn(prepare())), Some(key.clone())),
            }
        }
        if self.task.as_ref().is_some_and(|task| task.progress.cancelled.load(Ordering::Relaxed))
            && self.wanted.as_ref() != Some(&key)
        {
            // The key may come back before the cancelled task ends, and must then be worked out afresh.
            self.started = None;
        }
        self.wanted = Some(key);
        self.value.clone()
    }

    /// The value, if it is the one for the latest key.
    pub fn current(&self) -> Option<Arc<T>> {
        self.value.clone().filter(|_| self.task.is_none() && self.started == self.wanted)
    }

    pub fn last(&self) -> Option<Arc<T>> {
        self.value.clone()
    }

    pub fn task(&self) -> Option<&Task<T>> {
        self.task.as_ref()
    }
}
