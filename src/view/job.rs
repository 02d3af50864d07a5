//! Work that may read a whole file runs here, so that drawing never waits for it.

use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::Duration;

use super::View;
use crate::document::{Document, Meter, Stopped};

/// Most jobs end sooner than this, and so never show as running.
const GRACE: Duration = Duration::from_millis(4);

type Effect = Box<dyn FnOnce(&mut View) + Send>;

/// Dropping it stops the work.
pub(super) struct Job {
    pub(super) label: &'static str,
    pub(super) meter: Arc<Meter>,
    effect: Receiver<Effect>,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.meter.cancel();
    }
}

impl View {
    /// Replaces the running job. `then` gets the result at a later poll.
    pub(super) fn spawn<Found: Send + 'static>(
        &mut self,
        label: &'static str,
        work: impl FnOnce(&Document, &Meter) -> Result<Found, Stopped> + Send + 'static,
        then: impl FnOnce(&mut Self, Found) + Send + 'static,
    ) {
        let (document, meter) = (Arc::clone(&self.document), Arc::new(Meter::unlimited()));
        let (sender, effect) = sync_channel::<Effect>(1);
        self.job = Some(Job { label, meter: Arc::clone(&meter), effect });
        std::thread::spawn(move || {
            if let Ok(found) = work(&document, &meter) {
                let _ = sender.send(Box::new(move |view| then(view, found)));
            }
        });
    }

    pub(super) fn poll_job(&mut self) {
        while let Some(job) = &self.job {
            match job.effect.recv_timeout(GRACE) {
                Ok(effect) => {
                    self.job = None;
                    effect(self);
                }
                Err(RecvTimeoutError::Timeout) => return,
                Err(RecvTimeoutError::Disconnected) => self.job = None,
            }
        }
    }

    pub(crate) fn has_job(&self) -> bool {
        self.job.is_some()
    }
}
