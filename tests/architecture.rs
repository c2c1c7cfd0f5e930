//! Each folder of `src` uses only those that `lib.rs` lists above it.

use std::{fs, path::Path};

#[test]
fn folders_depend_one_way() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let declared =
        include_str!("../src/lib.rs").lines().filter_map(|line| line.split("mod ").nth(1)?.strip_suffix(';'));
    let order: Vec<_> = declared.collect();
    assert!(order.len() > 10);
    for (place, folder) in order.iter().enumerate() {
        let files = ignore::Walk::new(source.join(folder)).flatten().filter(|entry| entry.path().is_file());
        for file in files {
            let code = fs::read_to_string(file.path()).unwrap();
            for later in &order[place + 1..] {
                // rustfmt puts a nested import on a line of its own, or after a brace or a comma.
                let uses = ["crate::", "\n    ", "crate::{", ", "].map(|before| format!("{before}{later}::"));
                assert!(
                    !uses.iter().any(|path| code.contains(path)),
                    "{} uses {later}",
                    file.path().display()
                );
            }
        }
    }
}
