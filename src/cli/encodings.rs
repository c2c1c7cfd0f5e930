//! `mojiscope encodings`.

use super::Status;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(_: &Args) -> anyhow::Result<Status> {
    anyhow::bail!("encodings is not built yet")
}
