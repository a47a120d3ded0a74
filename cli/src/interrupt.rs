//! Ctrl-C. It reaches the test runner too, and ends it. We stay, to report, to restore files or to keep answers.

use std::sync::atomic::{AtomicBool, Ordering};

static CAME: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C does not end this process.
pub fn outlive() {
    let _ = ctrlc::set_handler(|| CAME.store(true, Ordering::Relaxed));
}

/// Whether Ctrl-C was pressed since [`outlive`].
pub fn came() -> bool {
    CAME.load(Ordering::Relaxed)
}
