//! Files that hold secrets, or whose bytes somebody relies on, faults and all.

use std::path::Path;

use memchr::memmem;

use crate::codec::Encoding;

const FIXTURE_FOLDERS: [&str; 6] = ["testdata", "fixtures", "fixture", "testfixtures", "snapshots", "golden"];

/// Whether `path`, counted from the folder that the user named, is test data.
pub fn is_test_data(path: &Path) -> bool {
    let is_fixture_folder = |folder: &std::ffi::OsStr| {
        let name = folder.to_string_lossy().to_ascii_lowercase().replace(['-', '_'], "");
        FIXTURE_FOLDERS.contains(&name.as_str())
    };
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("snap"))
        || path.parent().is_some_and(|folders| folders.iter().any(is_fixture_folder))
}

/// Whether the file ends in an Authenticode block, as PowerShell and Windows Script Host sign, or is
/// clear-signed with PGP.
pub fn is_signed(bytes: &[u8]) -> bool {
    /// A block with a whole certificate chain is some tens of kilobytes.
    const REACH: usize = 1 << 20;
    const OPENINGS: [&str; 4] = ["# SIG # ", "<!-- SIG # ", "'' SIG '' ", "// SIG // "];
    let tail = &bytes[bytes.len().saturating_sub(REACH)..];
    let has_block = |encoding: Encoding| {
        if encoding.encode("SIG").is_ok_and(|word| memmem::find(tail, &word).is_none()) {
            return false;
        }
        let mut first_lines = OPENINGS.iter().map(|opening| format!("\n{opening}Begin signature block"));
        first_lines.any(|line| encoding.encode(&line).is_ok_and(|line| memmem::find(tail, &line).is_some()))
    };
    let text = &bytes[Encoding::UTF_8.bom_len(bytes)..];
    let mut headers =
        text[..text.len().min(16 << 10)].split(|&byte| byte == b'\n').take_while(|line| line.len() > 1);
    let is_signed_mail = headers.any(|line| line.starts_with(b"DKIM-Signature:"));
    // PHP's archives carry a checksum of all before it, and then these letters.
    let is_phar = bytes.ends_with(b"GBMB") && memmem::find(bytes, b"__HALT_COMPILER").is_some();
    [Encoding::UTF_8, Encoding::UTF_16LE, Encoding::UTF_16BE].into_iter().any(has_block)
        || is_phar
        || is_signed_mail
        || (text.starts_with(b"<")
            && [&b"www.w3.org/2000/09/xmldsig#"[..], b"SignatureValue>"]
                .iter()
                .all(|part| memmem::find(tail, part).is_some()))
        || text.starts_with(b"-----BEGIN PGP SIGNED MESSAGE-----")
}

/// Whether a file's name, or that of the file it links to, says that it holds secrets.
pub fn is_secret(path: &Path) -> bool {
    let is_dotenv = |path: &Path| {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        name.starts_with(".env") || name.rsplit('.').next() == Some("env")
    };
    is_dotenv(path) || (path.is_symlink() && path.canonicalize().is_ok_and(|target| is_dotenv(&target)))
}
