//! One file a command. Each has `Args` and `run`; an `Err` is the user's to mend, so it names the cure.

mod eval;

use anyhow::Result;
use clap::Subcommand;

use crate::exit::Exit;

#[derive(Subcommand)]
pub enum Command {
    Eval(eval::Args),
}

impl Command {
    pub fn run(self) -> Result<Exit> {
        match self {
            Self::Eval(args) => eval::run(args),
        }
    }
}
