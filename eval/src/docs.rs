//! Keeping the figures in the docs current. Each stands between `<!-- NAME -->` and `<!-- end -->`.

use std::{fs, path::Path};

use anyhow::{Context, Result};

const END: &str = "<!-- end -->";

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("the crate lies in the repository")
}

/// Puts each value in the places that bear its name, in a page of the repository.
pub fn refresh(page: &str, values: &[(String, String)]) -> Result<()> {
    let path = repository().join(page);
    let old = fs::read_to_string(&path).with_context(|| format!("cannot read {page}"))?;
    let new = filled(&old, values);
    if new != old {
        fs::write(path, new)?;
        eprintln!("wrote {page}");
    }
    Ok(())
}

fn filled(page: &str, values: &[(String, String)]) -> String {
    let fill = |piece: &str| {
        let (before, rest) = piece.strip_suffix(END)?.rsplit_once("<!-- ")?;
        let (name, _) = rest.split_once(" -->")?;
        let (_, value) = values.iter().find(|(known, _)| known == name)?;
        // Markdown needs blank lines around a table.
        let value = if value.contains('\n') { format!("\n\n{}\n\n", value.trim()) } else { value.clone() };
        Some(format!("{before}<!-- {name} -->{value}{END}"))
    };
    page.split_inclusive(END).map(|piece| fill(piece).unwrap_or_else(|| piece.to_owned())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_places_change() {
        let values = [("a".into(), "2%".into()), ("table".into(), "| x |\n".into())];
        let page = "is <!-- a -->1%<!-- end -->, <!-- b -->5%<!-- end -->\n<!-- table --><!-- end -->\n";
        let wanted = "is <!-- a -->2%<!-- end -->, <!-- b -->5%<!-- end -->\n<!-- table -->\n\n| x |\n\n<!-- end -->\n";
        assert_eq!(filled(page, &values), wanted);
        assert_eq!(filled(wanted, &values), wanted);
    }
}
