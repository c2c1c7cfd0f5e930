//! Writes the emoji sequences and their names as one text. The tables of the `emojis` crate are full of pointers, which
//! the loader would have to set at every start.

use std::{env, fs, io, path::Path};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let mut lines = String::new();
    for emoji in emojis::iter() {
        for toned in emoji.skin_tones().map_or(vec![emoji], Iterator::collect) {
            lines.extend(["\n", &toned.as_str().replace('\u{FE0F}', ""), "\t", toned.name()]);
        }
    }
    fs::write(Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("emoji.tsv"), lines)
}
