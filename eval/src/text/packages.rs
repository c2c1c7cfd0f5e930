//! The pinned Debian packages.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::{Context, Result, ensure};
use itertools::Itertools;
use sha2::{Digest, Sha256};

/// A name, a version and a SHA-256 checksum on each line.
pub const LIST: &str = include_str!("../../packages.txt");

pub struct Package {
    pub name: &'static str,
    version: &'static str,
    checksum: &'static str,
}

impl Package {
    pub fn all() -> Vec<Self> {
        LIST.split_whitespace()
            .tuples()
            .map(|(name, version, checksum)| Self { name, version, checksum })
            .collect()
    }

    /// The package's file in `folder`, downloaded if it is not there.
    pub fn fetch(&self, folder: &Path) -> Result<PathBuf> {
        let Self { name, version, checksum } = self;
        let path = folder.join(format!("{name}_{}_all.deb", version.replace(':', "%3a")));
        if !path.exists() {
            eprintln!("fetching {name} {version}");
            run(Command::new("apt-get").args(["download", &format!("{name}={version}")]).current_dir(folder))
                .context("fetching needs Debian 12's package lists; try `apt-get update`")?;
        }
        let found = hex::encode(Sha256::digest(fs::read(&path)?));
        ensure!(found == *checksum, "{} has the wrong checksum; remove it to fetch it again", path.display());
        Ok(path)
    }
}

pub fn unpack(package: &Path, folder: &Path) -> Result<()> {
    run(Command::new("dpkg-deb").arg("--extract").args([package, folder]))
}

fn run(command: &mut Command) -> Result<()> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr).trim());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_package_with_other_contents_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("words_1%3a2_all.deb"), "changed").unwrap();
        let package = Package { name: "words", version: "1:2", checksum: "00" };
        assert!(package.fetch(folder.path()).unwrap_err().to_string().contains("wrong checksum"));
    }
}
