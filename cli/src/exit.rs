//! The exit codes. Scripts rely on them, so a code never changes its meaning.

/// How a command ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    TestsFailed = 1,
    /// Every `Err` of a command ends so. Clap uses the same code for wrong arguments.
    Mistake = 2,
    HealsDenied = 3,
    BuildFailed = 4,
    Unhealthy = 5,
    /// A panic.
    Bug = 70,
}

impl Exit {
    /// The codes and their meanings, for `--help`.
    pub fn table() -> String {
        let rows = [
            (Self::Success, "success"),
            (Self::TestsFailed, "tests failed, or `fix` left something to do"),
            (Self::Mistake, "wrong arguments, settings or input; the message says what to do"),
            (Self::HealsDenied, "the tests passed, but a locator is broken or has drifted under --deny-heals"),
            (Self::BuildFailed, "the tests did not build or start"),
            (Self::Unhealthy, "a check found a fault"),
            (Self::Bug, "a bug in cargo-heal"),
        ];
        let rows = rows.map(|(exit, meaning)| format!("  {:<3} {meaning}", exit as u8));
        format!("Exit codes:\n{}", rows.join("\n"))
    }
}
