//! What a program made of a sample, and reading that from its output.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::de::DeserializeOwned;

#[derive(Default)]
pub struct Answer {
    /// `None` if it gave no reading.
    pub text: Option<String>,
    /// The encodings or the misreading that it named.
    pub reason: String,
    pub confidence: Option<f64>,
    pub is_ambiguous: bool,
    /// Whether it reported mojibake in a file.
    pub is_flagged: bool,
}

/// Runs a command that must end with status 0 or 1, and gives what it printed.
pub fn output_of(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = command.output().with_context(|| format!("cannot run {program}"))?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        matches!(output.status.code(), Some(0 | 1)),
        "{program}: {}: {}",
        output.status,
        complaint.trim()
    );
    Ok(String::from_utf8_lossy(&output.stdout).into())
}

/// The same, for a command that prints a JSON object on each line.
pub fn records_of<T: DeserializeOwned>(command: &mut Command) -> Result<Vec<T>> {
    output_of(command)?.lines().map(|line| serde_json::from_str(line).context(line.to_owned())).collect()
}
