//! What wakes the main loop. With no event, it sleeps.

use std::path::PathBuf;
use std::sync::mpsc::Sender;
use std::thread;

use crate::judge::{JudgeError, Tally};

pub(super) enum AppEvent {
    Input(crossterm::event::Event),
    Audited,
    DraftFailed(String),
    Judged(Result<Tally, JudgeError>),
    DiskChanged(Vec<PathBuf>),
    #[cfg_attr(not(unix), allow(dead_code, reason = "only a signal sends it"))]
    Suspend,
    /// The terminal closed, or we were told to stop.
    End,
}

/// A panic gives the terminal back, so the UI must then stop, and keep its draft.
pub(super) struct EndOnPanic(pub Sender<AppEvent>);

impl Drop for EndOnPanic {
    fn drop(&mut self) {
        if thread::panicking() {
            let _ = self.0.send(AppEvent::End);
        }
    }
}
